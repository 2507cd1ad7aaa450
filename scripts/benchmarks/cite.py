"""What citations add to a cold build, and what a large library costs. Prints a Markdown table of CPU seconds."""

from __future__ import annotations

import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
PAGES, WORDS, CITATIONS = 300, 1500, 10
SYLLABLES = ["to", "ken", "sub", "word", "mer", "ge", "by", "te", "vo", "cab", "lan", "gua", "mo", "del", "ri", "an"]
ACCENTED = [r"Mu{\~n}oz", r"Vuli\'{c}", r"M{\"u}ller", r"Gall{\'e}", r"S{\o}gaard"]


def words(rng: random.Random, count: int) -> str:
    return " ".join("".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) for _ in range(count))


def entry(rng: random.Random, number: int) -> str:
    """As DBLP would export it. One name in ten has an accent, and one title in twenty has maths."""
    families = [rng.choice(ACCENTED) if rng.random() < 0.1 else words(rng, 1).title() for _ in range(rng.randint(1, 7))]
    fields = {
        "author": " and ".join(f"{family}, {words(rng, 1).title()}" for family in families),
        "title": f"{{BPE}} {words(rng, 8)}" + (r" in $O(n \log n)$" if rng.random() < 0.05 else ""),
        "booktitle": f"Proceedings of the {rng.randint(1, 60)}th Meeting on Language",
        "pages": f"{number}--{number + 9}",
        "year": str(rng.randint(2015, 2025)),
        "doi": f"10.18653/v1/p{number}",
        "eprint": f"2301.{number:05}",
        "archiveprefix": "arXiv",
    }
    return f"@inproceedings{{key{number},\n" + "".join(f"  {k} = {{{v}}},\n" for k, v in fields.items()) + "}\n\n"


def page(rng: random.Random, number: int, entries: int) -> str:
    paragraphs = [f"{words(rng, WORDS // CITATIONS)} [@key{rng.randrange(entries)}]." for _ in range(CITATIONS)]
    sections = [f"## {words(rng, 3)}\n\n{text}" if index % 2 == 0 else text for index, text in enumerate(paragraphs)]
    return f"# Page {number}\n\n" + "\n\n".join(sections) + "\n"


def write_site(root: Path, *, pages: int, entries: int, bibliography: bool = False) -> None:
    rng = random.Random(0)
    for folder in ("docs", "bib"):
        (root / folder).mkdir(parents=True)
    (root / "bib/references.bib").write_text("".join(entry(rng, number) for number in range(entries)))
    for number in range(pages):
        (root / f"docs/part{number // 20}").mkdir(exist_ok=True)
        (root / f"docs/part{number // 20}/page{number}.md").write_text(page(rng, number, entries))
    (root / "docs/index.md").write_text("# Home\n" + ("\n/// bibliography\n///\n" if bibliography else ""))
    common = "site_name: Benchmark\ntheme: {name: material, features: [navigation.prune]}\n"
    (root / "without.yml").write_text(f"{common}plugins: [search]\n")
    (root / "with.yml").write_text(f"{common}plugins: [search, concepts-cite]\n")


def build_seconds(config: Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", str(config)]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "CONCEPTS_OFFLINE": "1"})
    return spent() - before


def main() -> None:
    print(f"Cold builds on Material with search; {CITATIONS} citations a page; least CPU seconds of {RUNS} runs.\n")
    print("| Site | Without citations | With concepts-cite | Added |\n|---|--:|--:|--:|")
    for pages, entries, bibliography in [(PAGES, 2000, False), (PAGES, 2000, True), (1, 20, False), (1, 20_000, False)]:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            write_site(root, pages=pages, entries=entries, bibliography=bibliography)
            runs = [(build_seconds(root / "without.yml"), build_seconds(root / "with.yml")) for _ in range(RUNS)]
        plain, cited = map(min, zip(*runs, strict=True))
        site = f"{pages} page{'s' * (pages > 1)}, {entries:,} entries" + ", a bibliography" * bibliography
        print(f"| {site} | {plain:.2f} | {cited:.2f} | {cited - plain:.2f} |", flush=True)


if __name__ == "__main__":
    main()
