"""What the search index holds of a page. Both searches split at spaces and hyphens only, and fold no accents."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser

# Material takes an excluded heading to mean its whole section, so headings are left to it.
_LEFT_OUT = "[data-search-exclude]:not(h1, h2, h3, h4, h5, h6), .headerlink, .footnote-backref, script, style"
_NUMBER = r"(?:\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Z]{2})?/\d{7})(?!\d)"
_IN_ADDRESS = re.compile(rf"arxiv(?:\.org/\w+/|\.)({_NUMBER})", re.IGNORECASE)
_ACCENTED = "À-ÖØ-öø-ɏ\u0300-\u036fḀ-ỿ"
_WORTH_A_LOOK = re.compile(rf"[{_ACCENTED}]|\.\d{{4}}|/\d{{7}}")
_TERM = re.compile(
    rf"(?<![\w\u0300-\u036f])(?:(?P<identifier>{_NUMBER})(?:v\d+)?|(?P<word>[A-Za-z]*+[{_ACCENTED}][A-Za-z{_ACCENTED}]*+))"
)
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐðÐıħĦ", "oOlLdDdDihH", strict=True))
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
_BLANK_START = re.compile(r"\A(?:\s|<!--.*?-->)+", re.DOTALL)
_TEXT_ONLY = ["a", "span", "cite", "em", "strong", "small", "abbr"]


def improve(index: Any) -> None:
    """Stand between the pages and the index of Material's search or MkDocs' own. Neither has an event for this."""
    add = index.add_entry_from_context
    is_material = hasattr(index, "entries")

    def add_improved(page: Any) -> None:
        entries = index.entries if is_material else getattr(index, "_entries", [])
        content, first = page.content, len(entries)
        page.content = html = searchable(content or "")
        try:
            add(page)
        finally:
            page.content = content
        added = entries[first:]
        if not is_material and added and added[0]["text"] and (text := text_before_depths(html)):
            added[0]["text"] = text
        entries[first:] = [with_aliases(entry, is_html=is_material) for entry in added]

    index.add_entry_from_context = add_improved


def searchable(html: str) -> str:
    """The page without what is excluded, and with the identifiers that only its links hold."""
    tree = LexborHTMLParser(f"<body>{html}")
    for node in reversed(tree.css(_LEFT_OUT)):
        node.remove()
    for link in tree.css("a[href*='arxiv' i]"):
        if (found := _IN_ADDRESS.search(link.attrs["href"] or "")) and found[1] not in link.text():
            link.insert_after(f" ({found[1]})")
    # The searches parse in Python, tag by tag, and keep none of these.
    for formula in tree.css(".concepts-math"):
        formula.replace_with(unicodedata.normalize("NFKC", formula.text()))
    tree.unwrap_tags(_TEXT_ONLY)
    assert tree.body is not None
    # Material makes an entry of whatever is before the title, even a blank, and then shows the title twice.
    return _BLANK_START.sub("", tree.body.inner_html or "")


def text_before_depths(html: str) -> str | None:
    """MkDocs' search has an entry for the whole page, and a hit there could not say which depth to open."""
    before, found, _ = html.partition('<section class="concepts-depth"')
    return " ".join(LexborHTMLParser(before).text().split()) if found else None


@lru_cache(maxsize=4096)
def unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def with_aliases(entry: dict[str, Any], *, is_html: bool) -> dict[str, Any]:
    """An entry of the index in which identifiers stand alone, and accented words have a plain spelling too."""
    title, text = str(entry["title"] or ""), entry["text"]
    if not _WORTH_A_LOOK.search(title) and not _WORTH_A_LOOK.search(text):
        return entry
    if is_html:
        # Material ends a word at a tag, and shows the paragraph that matched.
        text, more = _TERM.sub(_marked_up, text), _aliases(title)
        return {**entry, "text": f"{text}<span hidden>{more}</span>" if more else text}
    return {**entry, "text": f"{text} {_aliases(f'{title} {text}')}".rstrip()}


def _marked_up(term: re.Match[str]) -> str:
    if term["identifier"]:
        return f"<span>{term[0]}</span>"
    return f"<span>{term[0]}</span><span hidden>{unaccented(term[0])}</span>"


def _aliases(text: str) -> str:
    return " ".join(dict.fromkeys(term["identifier"] or unaccented(term[0]) for term in _TERM.finditer(text)))
