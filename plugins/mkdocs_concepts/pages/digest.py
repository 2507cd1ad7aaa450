"""What other pages need to know of a page's HTML."""

from __future__ import annotations

import re
from typing import TypedDict
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from mkdocs_concepts.byline import reading_minutes

_FIRST_HEADING = re.compile(r"<h2\b|<!--.*?-->|(?P<title><h1\b.*?</h1>)", re.DOTALL | re.IGNORECASE)


class Digest(TypedDict):
    heading: str
    abstract: str
    minutes: int
    links: list[str]
    """The pages that the author linked to, as `address_key` gives them."""


def title_span(html: str) -> tuple[int, int] | None:
    """Where the page's own title stands. A top heading that comes after a section is not one."""
    found = next((found for found in _FIRST_HEADING.finditer(html) if not found[0].startswith("<!")), None)
    return found.span() if found and found["title"] else None


def address_key(url: str) -> str:
    """One spelling for all the ways to write a page's address."""
    parts = urlsplit(url)
    return parts.netloc + unquote(parts.path).removesuffix("index.html").rstrip("/")


def digest(html: str, address: str) -> Digest:
    tree = LexborHTMLParser(html)
    # References are not read through, and "Cited in" is not the author's link.
    for node in reversed(tree.css("[data-apparatus], .headerlink")):
        node.remove()
    links = set()
    for link in tree.css("a[href]:not([href^='#'])"):
        try:
            links.add(address_key(urljoin(address, link.attrs["href"] or "")))
        except ValueError:
            continue  # concepts links reports it.
    heading = tree.css_first("h1") if title_span(html) else None
    abstract = tree.css(".concepts-abstract > :not(.concepts-label)")
    return {
        "heading": " ".join(heading.text().split()) if heading else "",
        "abstract": " ".join(word for part in abstract for word in part.text().split()),
        "minutes": reading_minutes(tree.html or ""),
        "links": sorted(link for link in links if link.startswith(urlsplit(address).netloc)),
    }
