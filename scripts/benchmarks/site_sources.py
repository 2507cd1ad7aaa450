"""The site that `scripts/benchmark.py` gives to every tool: the same pages, bibliography and theme features."""

from __future__ import annotations

import random
from pathlib import Path

ENTRIES = 2000
SECTIONS = 5
PARAGRAPHS = 3
"""In each section. The first two cite an entry each, which makes ten citations a page."""
WORDS = 93
"""In each paragraph. With the headings, list, table and note, a page has about 1,500."""
PAGES_IN_A_PART = 20

_SYLLABLES = ["to", "ken", "sub", "word", "mer", "ge", "by", "te", "vo", "cab", "lan", "gua", "mo", "del", "ri", "an"]
_ACCENTED = [r"Mu{\~n}oz", r"Vuli\'{c}", r"M{\"u}ller", r"Gall{\'e}", r"S{\o}gaard"]

_SETTINGS = """\
site_name: Benchmark
site_url: https://example.org/
theme:
  name: material
  font: false
  features: [navigation.prune, navigation.footer, content.code.copy]
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
"""


def page_path(number: int) -> str:
    return f"part{number // PAGES_IN_A_PART:03}/page{number:04}"


def write_site(root: Path, *, pages: int, plugins: str, citations: bool = True) -> None:
    """`plugins` is the YAML of the plugin list. Without `citations`, the pages differ only in lacking them."""
    rng = random.Random(0)
    for folder in ("docs", "bib"):
        (root / folder).mkdir(parents=True)
    (root / "mkdocs.yml").write_text(f"{_SETTINGS}plugins: {plugins}\n")
    (root / "bib/references.bib").write_text("".join(_entry(rng, number) for number in range(ENTRIES)))
    (root / "docs/index.md").write_text(f"# Home\n\n{_words(rng, 50)}.\n")
    for number in range(pages):
        file = root / f"docs/{page_path(number)}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(_page(rng, number, pages, citations))


def _words(rng: random.Random, count: int) -> str:
    return " ".join("".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) for _ in range(count))


def _entry(rng: random.Random, number: int) -> str:
    families = [
        rng.choice(_ACCENTED) if rng.random() < 0.1 else _words(rng, 1).title() for _ in range(rng.randint(1, 7))
    ]
    fields = {
        "author": " and ".join(f"{family}, {_words(rng, 1).title()}" for family in families),
        "title": f"{{BPE}} {_words(rng, 8)}",
        "booktitle": f"Proceedings of the {rng.randint(4, 20)}th Meeting on Language",
        "pages": f"{number}--{number + 9}",
        "year": str(rng.randint(2015, 2025)),
        "doi": f"10.18653/v1/p{number}",
    }
    return f"@inproceedings{{key{number:04},\n" + "".join(f"  {k} = {{{v}}},\n" for k, v in fields.items()) + "}\n\n"


def _page(rng: random.Random, number: int, pages: int, citations: bool) -> str:
    figures = [
        "\n".join(f"- {_words(rng, 8)}" for _ in range(4)),
        f'```python\ndef split_{number}(text: str) -> list[str]:\n    return text.split(" ")[:{number}]\n```',
        "| Name | Count | Kind |\n|---|--:|---|\n"
        + "\n".join(f"| {_words(rng, 2)} | {rng.randrange(1000)} | {_words(rng, 2)} |" for _ in range(4)),
        f"!!! note\n\n    {_words(rng, 25)}.",
        f"See [{_words(rng, 2)}](../{page_path(rng.randrange(pages))}.md#part-1) and "
        f"[{_words(rng, 2)}](../{page_path(rng.randrange(pages))}.md).",
    ]
    blocks = [f"# Page {number}: {_words(rng, 2)}"]
    for section in range(SECTIONS):
        blocks.append(f"## {_words(rng, 3).capitalize()} {{#part-{section}}}")
        for paragraph in range(PARAGRAPHS):
            key = f" [@key{rng.randrange(ENTRIES):04}]"
            marked = f"*{_words(rng, 2)}*" if paragraph else f"`{_words(rng, 2)}`"
            text = f"{_words(rng, 40).capitalize()} {marked} {_words(rng, WORDS - 42)}"
            blocks.append(f"{text}{key if citations and paragraph < 2 else ''}.")
        blocks.append(figures[section])
    return "\n\n".join(blocks) + "\n"
