"""What development shows: each note's badge, byline and banner, and the board that lists the notes."""

from __future__ import annotations

import datetime
import hashlib
import html
import itertools
import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mkdocs.structure.files import File, Files, InclusionLevel
from selectolax.lexbor import LexborHTMLParser

from mkdocs_concepts import templating
from mkdocs_concepts.byline import long_date, read_byline, reading_minutes
from mkdocs_concepts.locate import placed
from mkdocs_concepts.notes.marks import Mark
from mkdocs_concepts.notes.selection import folded

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

    from mkdocs_concepts.site import Rendered, Site

_BOARD_SOURCE = "---\ntitle: Raw notes\nhide: [toc]\n---\n\n# Raw notes\n"
_ROBOTS = '<meta name="robots" content="noindex, nofollow">'
_OTHER_ROBOTS = re.compile(r"""<meta\s[^<>]*\bname=["']?robots\b[^<>]*>""", re.IGNORECASE)
_SITEMAP_ENTRY = re.compile(r"\s*<url>.*?<loc>\s*(.*?)\s*</loc>.*?</url>", re.DOTALL)
_LONGEST_OPENING = 180


@dataclass(frozen=True)
class Card:
    """A note as its byline and the board show it."""

    title: str
    url: str
    description: str
    authors: tuple[str, ...]
    date: datetime.date
    is_dated: bool
    """False when the note gives no date, and `date` is the day it was last saved."""
    minutes: int
    tags: tuple[str, ...]

    @property
    def long_date(self) -> str:
        return long_date(self.date)


def board_file(config: MkDocsConfig, folder: str, files: Files) -> File:
    """The board's page: the folder's index, unless a page of the author's is there."""
    taken = {folded(os.path.splitext(file.src_uri)[0]) for file in files}
    if {folded(folder), folded(f"{folder}/readme")} & taken:
        taken.add(folded(f"{folder}/index"))
    names = itertools.chain(["index", "board"], (f"board-{number}" for number in itertools.count(2)))
    name = next(name for name in names if not {folded(f"{folder}/{name}{end}") for end in ("", "/index")} & taken)
    return File.generated(config, f"{folder}/{name}.md", content=_BOARD_SOURCE, inclusion=InclusionLevel.NOT_IN_NAV)


def draw(site: Site, board: Rendered, marks: Mapping[str, Mark]) -> None:
    """Put the banner on each note, and the notes on the board."""
    cards = []
    for uri, note in site.pages.items():
        if uri in site.notes and note is not board:
            mark = marks.get(uri, Mark())
            cards.append(card := _card_of(site, note, mark))
            board_url = note.link_to(board.page.url)
            banner = templating.render("notes/banner.html", card=card, board_url=board_url, problem=mark.problem)
            note.page.content = _below_title(note.page.content or "", banner)
    cards.sort(key=lambda card: (-card.date.toordinal(), card.title.casefold(), card.url))
    listing = templating.render("notes/board.html", cards=cards, link_to=board.link_to)
    board.page.content = _below_title(board.page.content or "", listing)


def with_noindex(page: str) -> str:
    """A whole page of any theme, closed to robots whatever the theme says to them."""
    page = _OTHER_ROBOTS.sub("", page)
    for pattern in (r"(?=</head\s*>)", r"(?=<body\b)", r"<!doctype[^>]*>"):
        if found := re.search(pattern, page, re.IGNORECASE):
            return f"{page[: found.end()]}{_ROBOTS}\n{page[found.end() :]}"
    return f"{_ROBOTS}\n{page}"


def sitemap_without(sitemap: str, notes: Iterable[File]) -> str:
    """Works on the output, since a theme's own sitemap may list the navigation in place of the files."""
    urls = {url for file in notes if file.page for url in (file.page.canonical_url, file.page.abs_url)}
    return _SITEMAP_ENTRY.sub(lambda entry: "" if html.unescape(entry[1]) in urls else entry[0], sitemap)


def _card_of(site: Site, note: Rendered, mark: Mark) -> Card:
    page, content = note.page, note.page.content or ""
    written = {**mark.meta, **page.meta}
    meta = {str(key).lower(): value for key, value in written.items()}
    byline = read_byline(written)
    if byline.problems:
        site.problems += placed(byline.problems, site.sources(note))
    name, key = f"notes.summary:{page.file.src_uri}", hashlib.sha256(content.encode(errors="replace")).hexdigest()
    minutes, opening = site.remember(name, key, lambda: [reading_minutes(content), _opening(content)])
    return Card(
        # MkDocs leaves a title that it took from a heading escaped.
        title=str(meta.get("title") or html.unescape(str(page.title))),
        url=page.url,
        description=str(meta.get("description") or opening),
        authors=byline.authors or tuple(filter(None, [site.config.site_author])),
        date=byline.date or _day_saved(page.file),
        is_dated=byline.date is not None,
        minutes=int(str(minutes)),
        tags=_tags(meta.get("tags")),
    )


def _opening(content: str) -> str:
    paragraphs = (node.text().strip() for node in LexborHTMLParser(content).css("body > p:not([class])"))
    first = next(filter(None, paragraphs), "")[: 2 * _LONGEST_OPENING]
    shortened = textwrap.shorten(first, _LONGEST_OPENING, placeholder="…")
    return f"{first[:_LONGEST_OPENING]}…" if shortened == "…" else shortened  # Some scripts have no spaces.


def _day_saved(file: File) -> datetime.date:
    saved = os.path.getmtime(file.abs_src_path) if file.abs_src_path else None
    return datetime.date.today() if saved is None else datetime.date.fromtimestamp(saved)


def _tags(value: Any) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else [] if value is None else str(value).split(",")
    return tuple(dict.fromkeys(filter(None, (str(tag).strip() for tag in listed if tag is not None))))


def _below_title(content: str, addition: str) -> str:
    title = re.match(r"\s*<h1\b.*?</h1>", content, re.DOTALL)
    end = title.end() if title else 0
    return f"{content[:end]}\n{addition}\n{content[end:]}"
