"""What concepts-notes adds to a build: the CPU time spent in its events, on generated sites of two sizes."""

from __future__ import annotations

import logging
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config

CONFIG = """\
site_name: Benchmark
site_url: https://example.org/
theme: {name: material, font: false, features: [navigation.prune]}
plugins: [concepts-notes]
"""
WORDS = ["raw", "text", "is", "split", "into", "pieces", "and", "a", "note", "counts", "each", "one."]


def write_site(root: Path, pages: int) -> None:
    """A fifth as many notes as pages, half of them outside the folder, and an image for every page and note."""
    chance = random.Random(pages)
    public = [f"part{n // 30}/page{n}.md" for n in range(pages)]
    notes = [f"{'raw' if n % 2 else f'part{n // 6}'}/note{n}.md" for n in range(pages // 5)]
    (root / "docs/img").mkdir(parents=True)
    (root / "mkdocs.yml").write_text(CONFIG)
    for number, uri in enumerate(public + notes):
        paragraphs = [f"{' '.join(chance.choices(WORDS, k=100))} [link](../{chance.choice(public)})" for _ in range(8)]
        head = f"---\ntitle: Page {number}\ndraft: {number >= pages}\n---\n\n![figure](../img/{number}.png)"
        (root / "docs" / uri).parent.mkdir(exist_ok=True)
        (root / "docs" / uri).write_text("\n\n".join([head, *paragraphs]))
        (root / f"docs/img/{number}.png").touch()


def time_build(root: Path) -> tuple[float, float]:
    """CPU seconds in the plugin's events, and in the whole build."""
    config = load_config(str(root / "mkdocs.yml"))
    spent = 0.0

    def timed(event: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **options: Any) -> Any:
            nonlocal spent
            start = time.process_time()
            result = event(*arguments, **options)
            spent += time.process_time() - start
            return result

        return run

    def time_events(*_: Any, **__: Any) -> None:
        plugin = config.plugins["concepts-notes"]
        for events in config.plugins.events.values():
            events[:] = [timed(event) if getattr(event, "__self__", None) is plugin else event for event in events]

    # Only once `on_config` is over have all the plugins joined, and MkDocs sorts events by their own attributes.
    config.plugins.events["pre_build"].insert(0, time_events)
    start = time.process_time()
    build(config)
    return spent, time.process_time() - start


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Pages | Notes | Build | concepts-notes | Whole build |\n|--:|--:|---|--:|--:|")
    for pages in (300, 1500):
        with tempfile.TemporaryDirectory() as folder:
            write_site(Path(folder), pages)
            for name, preview in (("production", "0"), ("development, files seen before", "1")):
                os.environ["CONCEPTS_PREVIEW"] = preview
                spent, whole = time_build(Path(folder))
                print(f"| {pages} | {pages // 5} | {name} | {spent:.2f} s | {whole:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
