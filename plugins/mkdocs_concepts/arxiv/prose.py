"""Finds and marks the identifiers in a page's HTML, where Markdown has already told code and links from prose."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_concepts.arxiv.identifiers import abstract_address
from mkdocs_concepts.cite.eprints import Eprint, Mention, mentions, parse_identifier

_NOT_PROSE = {"code", "pre", "kbd", "samp", "script", "style", "textarea", "math", "svg", "button", "select"}
# Figures and computed values, which stand for themselves.
_NOT_PROSE_MARKS = {"data-plain", "data-token-id", "data-arxiv-id"}
_HIDDEN_COPY_OF_CELL = "clipboard-copy-txt"  # mkdocs-jupyter keeps code in a div for its copy button.
_LISTS = {"ul", "ol"}
_QUOTED = re.compile(
    r'["“„«]\s*([^"“”„«»]{1,500}?)[\s,.]*["”“»]'
    r"|(?<!\w)(?:‘|(?<!\S)'(?![0-9\s]))((?:[^'‘’]|['’](?=\w)){1,500}?)[,.]?['’](?!\w)"
)
_START_OF_ADDRESS = re.compile(r"(?:https?://)?[a-z0-9.-]*/?$", re.IGNORECASE | re.ASCII)
_REST_OF_ADDRESS = re.compile(r"(?:(?:\.pdf|[/?#])(?:[\w/?#=&%.-]*[\w/])?)?", re.ASCII)
_LONGEST_LABEL = 40


class Sighting(TypedDict):
    ids: list[str]
    titles: list[str]
    fragment: str
    """As it stands in the source."""


class ListedItem(TypedDict):
    """An item of a reading list: an entry, or else something typed by hand."""

    key: str | None
    sighting: Sighting | None
    label: str


@dataclass
class Reading:
    html: str
    sightings: list[Sighting] = field(default_factory=list)
    lists: list[list[ListedItem]] = field(default_factory=list)


@dataclass
class _Spot:
    node: LexborNode
    eprints: list[Eprint]
    fragment: str
    item: LexborNode | None
    mention: Mention | None = None
    """Where it stands, if `node` is text."""


def read_prose(html: str) -> Reading:
    """The HTML comes back byte for byte unless there is something to mark."""
    # Most pages name arXiv only in their references, which are checked as entries, and so need not be parsed.
    before, _, references = html.partition('<div class="concepts-references"')
    if "arxiv" not in (before + references.partition("</ul>")[2]).lower() and "data-reading-list" not in html:
        return Reading(html)
    tree = LexborHTMLParser(f"<body>{html}")
    assert tree.body is not None
    spots = list(_spots(tree.body))
    titles = _quoted_titles(spots)
    sightings = [
        Sighting(ids=[e.id for e in spot.eprints], titles=titles.get(_identity(spot.item), []), fragment=spot.fragment)
        for spot in spots
    ]
    first_in_item = {_identity(spot.item): found for spot, found in reversed(list(zip(spots, sightings, strict=True)))}
    lists = [[_listed(item, first_in_item) for item in _items(each)] for each in tree.css("[data-reading-list]")]
    _mark(tree, spots, sightings)
    return Reading((tree.body.inner_html or "") if spots else html, sightings, lists)


def read_front_matter(meta: Mapping[str, object]) -> list[Sighting]:
    """Themes show a title or a description, and a note may name its source here."""
    values = (item for value in meta.values() for item in (value if isinstance(value, list) else [value]))
    return [
        Sighting(ids=[mention.eprint.id], titles=[], fragment=_as_written(text, mention))
        for text in values
        if isinstance(text, str)
        for mention in _mentions(text)
    ]


def claim_mark(sighting: Sighting) -> str:
    """Tells apart the sightings that say more than their identifier. It is "" for the rest."""
    if len(sighting["ids"]) == 1 and not sighting["titles"]:
        return ""
    return hashlib.sha256(repr((sighting["ids"], sighting["titles"])).encode()).hexdigest()[:10]


def _spots(body: LexborNode) -> Iterator[_Spot]:
    # Each node, the hand-typed list item that it is in, and whether it is within a reading list's annotation.
    stack: list[tuple[LexborNode, LexborNode | None, bool]] = [(body, None, False)]
    while stack:
        node, item, is_annotation = stack.pop()
        if node.is_text_node:
            text = node.text_content or ""
            yield from (_Spot(node, [m.eprint], _as_written(text, m), item, m) for m in _mentions(text))
            continue
        if not node.is_element_node or node.tag in _NOT_PROSE:
            continue
        attributes = node.attributes
        if "data-arxiv-id" in attributes and "data-arxiv-key" not in attributes:
            written = attributes["data-arxiv-id"] or ""
            yield _Spot(node, [parse_identifier(written)], written, item)
        if not _NOT_PROSE_MARKS.isdisjoint(attributes) or attributes.get("class") == _HIDDEN_COPY_OF_CELL:
            continue
        if node.tag == "a" and "href" in attributes:
            yield from _in_link(node, item)
            continue
        children = list(node.iter(include_text=True))
        if "data-cite-key" in attributes:  # The reference is checked as an entry.
            children = [child for child in node.iter() if child.attributes.get("class") == "concepts-annotation"]
            item, is_annotation = None, True
        elif node.tag == "li" and not is_annotation:
            item = node
        stack.extend((child, item, is_annotation) for child in reversed(children))


def _mentions(text: str) -> list[Mention]:
    return list(mentions(text)) if "arxiv" in text.lower() else []


def _as_written(text: str, mention: Mention) -> str:
    return text[slice(*_extent(text, mention, 0))]


def _in_link(link: LexborNode, item: LexborNode | None) -> Iterator[_Spot]:
    found = [(m, text) for text in (link.attributes["href"] or "", _own_text(link)) for m in _mentions(text)]
    if found:
        first, text = found[0]
        yield _Spot(link, list(dict.fromkeys(m.eprint for m, _ in found)), _as_written(text, first), item)


def _own_text(element: LexborNode) -> str:
    """Without code, and without the lists within."""
    parts = []
    stack = [element]
    while stack:
        node = stack.pop()
        if node.is_text_node:
            parts.append(node.text_content or "")
        elif node.tag not in _NOT_PROSE and node.tag not in _LISTS:
            stack.extend(reversed(list(node.iter(include_text=True))))
        elif node.tag == "math":
            parts.append(node.text())
    return " ".join("".join(parts).split())


def _identity(node: LexborNode | None) -> int:
    return 0 if node is None else node.mem_id


def _quoted_titles(spots: list[_Spot]) -> dict[int, list[str]]:
    """The titles in each list item that names one paper."""
    items: dict[int, tuple[LexborNode, set[str]]] = {}
    for spot in spots:
        if spot.item is not None:
            items.setdefault(spot.item.mem_id, (spot.item, set()))[1].update(e.paper for e in spot.eprints)
    return {
        identity: [title for quote in _QUOTED.finditer(_own_text(item)) if _is_title(title := quote[1] or quote[2])]
        for identity, (item, papers) in items.items()
        if len(papers) == 1
    }


def _is_title(quoted: str) -> bool:
    """A quoted term, as in: calls them "subword units", is not."""
    first, *rest = quoted.split() or [""]
    return bool(rest) and not first.islower() and any(map(str.isalnum, first))


def _items(reading_list: LexborNode) -> Iterator[LexborNode]:
    """Those of the outermost lists."""
    stack = list(reading_list.iter())[::-1]
    while stack:
        node = stack.pop()
        if node.tag == "li":
            yield node
        elif node.is_element_node and "data-reading-list" not in node.attributes:
            stack.extend(reversed(list(node.iter())))


def _listed(item: LexborNode, sightings: dict[int, Sighting]) -> ListedItem:
    if key := item.attributes.get("data-cite-key"):
        return ListedItem(key=key, sighting=None, label="")
    text = _own_text(item)
    label = text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL].rsplit(" ", 1)[0] + "…"
    return ListedItem(key=None, sighting=sightings.get(item.mem_id), label=label)


def _mark(tree: LexborHTMLParser, spots: list[_Spot], sightings: list[Sighting]) -> None:
    in_text: dict[int, list[tuple[_Spot, Sighting]]] = {}
    for spot, sighting in zip(spots, sightings, strict=True):
        if spot.mention is None:
            _set_attributes(spot.node, spot.eprints[0], sighting)
        else:
            in_text.setdefault(spot.node.mem_id, []).append((spot, sighting))
    for found in in_text.values():
        node = found[0][0].node
        text, done = node.text_content or "", 0
        for spot, sighting in found:
            assert spot.mention is not None
            start, end = _extent(text, spot.mention, done)
            node.insert_before(text[done:start])
            node.insert_before(_element(tree, text[start:end], spot.mention, sighting))
            done = end
        node.replace_with(text[done:])


def _extent(text: str, mention: Mention, earliest: int) -> tuple[int, int]:
    """An address is marked whole, so that its label does not split it."""
    start, end = max(mention.start, earliest), max(mention.end, earliest)
    if not (mention.is_address or mention.is_doi):
        return start, end
    before = _START_OF_ADDRESS.search(text, max(earliest, start - 60), start)
    after = _REST_OF_ADDRESS.match(text, end)
    return before.start() if before else start, after.end() if after else end


def _element(tree: LexborHTMLParser, text: str, mention: Mention, sighting: Sighting) -> LexborNode:
    element = tree.create_node("span" if mention.eprint.fault else "a")
    if not mention.eprint.fault:
        is_whole_address = mention.is_address and text.lower().startswith(("http://", "https://"))
        element.attrs["href"] = text if is_whole_address else abstract_address(mention.eprint.id)
    _set_attributes(element, mention.eprint, sighting)
    element.insert_child(text)
    return element


def _set_attributes(element: LexborNode, eprint: Eprint, sighting: Sighting) -> None:
    element.attrs["data-arxiv-id"] = eprint.id
    if mark := claim_mark(sighting):
        element.attrs["data-arxiv-claim"] = mark
    element.attrs["data-arxiv-status"] = "malformed" if eprint.fault else "unchecked"
