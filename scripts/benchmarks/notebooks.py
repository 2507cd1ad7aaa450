"""Times builds with mkdocs-jupyter alone and with concepts-notebooks, and weighs a notebook's page."""

from __future__ import annotations

import base64
import json
import logging
import random
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

SETUPS = {
    "No notebook plugin": [],
    "mkdocs-jupyter": ["mkdocs-jupyter"],
    "With concepts-notebooks": ["mkdocs-jupyter", "concepts-notebooks"],
    "And concepts-cache": ["mkdocs-jupyter", "concepts-notebooks", "concepts-cache"],
}
SITES = {
    "100 plain pages": (100, 0, 0),
    "1 notebook, 1 section": (0, 1, 1),
    "5 notebooks, 20 sections": (0, 5, 20),
    "1 notebook, 200 sections": (0, 1, 200),
}
"""Plain pages, notebooks, and sections in each notebook. A section is some prose, some code and its outputs."""


def prose(chance: random.Random) -> str:
    words = ["".join(chance.choices("etaoinshr", k=chance.randint(2, 8))) for _ in range(80)]
    return f"## {words[0]}\n\n{' '.join(words)}\n- {words[1]}\n  - `{words[2]}`\n"


def notebook(sections: int, chance: random.Random) -> str:
    cells: list[dict[str, Any]] = []
    for number in range(sections):
        code = "\n".join(f"value_{line} = measure(texts[{chance.randrange(10**6)}])  # why" for line in range(8))
        outputs: list[dict[str, Any]] = [{"output_type": "stream", "name": "stdout", "text": f"{number}\n" * 5}]
        if number % 5 == 4:
            data = {"image/png": base64.b64encode(chance.randbytes(40_000)).decode()}
            outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
        cells.append({"cell_type": "markdown", "metadata": {}, "source": prose(chance)})
        cells.append({"cell_type": "code", "metadata": {}, "source": code, "outputs": outputs, "execution_count": 1})
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4})


def write_site(root: Path, plugins: list[str], shape: tuple[int, int, int], seed: str) -> None:
    pages, notebooks, sections = shape
    chance = random.Random(seed)  # Other text for each setup, so that none gains from the one before.
    (root / "docs").mkdir(parents=True)
    for number in range(pages):
        (root / f"docs/page{number}.md").write_text("\n".join(prose(chance) for _ in range(5)))
    for number in range(notebooks):
        (root / f"docs/page{number}.ipynb").write_text(notebook(sections, chance))
    listed = [{name: {"cache_dir": str(root / ".cache/runs")}} if "jupyter" in name else name for name in plugins]
    config = {"site_name": "Notebooks", "theme": {"name": "material", "font": False}, "plugins": listed}
    (root / "mkdocs.yml").write_text(yaml.safe_dump(config))


def seconds_to_build(root: Path, *, is_first: bool) -> float:
    """In a running process, as under `mkdocs serve`, so without the imports."""
    start = time.perf_counter()
    config = load_config(str(root / "mkdocs.yml"))
    if is_first:
        config.plugins.on_startup(command="serve", dirty=False)
    build(config)
    return time.perf_counter() - start


def measure(root: Path) -> str:
    vars(MkDocsConfig.plugins)["plugin_cache"].clear()  # New plugins for each site.
    first = seconds_to_build(root, is_first=True)
    again = min(seconds_to_build(root, is_first=False) for _ in range(2))
    kilobytes = (root / "site/page0/index.html").stat().st_size / 1000
    return f"{first:.2f} | {again:.2f} | {kilobytes:,.0f}"


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Site | Plugins | First build (s) | Rebuild (s) | One page (KB) |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for number, plugins in enumerate(SETUPS.values()):  # Load every module first.
            write_site(root := Path(scratch, f"warm{number}"), plugins, (1, 0, 0) if not plugins else (0, 1, 1), "warm")
            measure(root)
        for site, shape in SITES.items():
            for setup, plugins in SETUPS.items():
                if plugins or shape[0]:
                    write_site(root := Path(tempfile.mkdtemp(dir=scratch), "site"), plugins, shape, site + setup)
                    print(f"| {site} | {setup} | {measure(root)} |", flush=True)
                    shutil.rmtree(root)


if __name__ == "__main__":
    main()
