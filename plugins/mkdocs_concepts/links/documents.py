"""Reads the links and anchors out of HTML and CSS."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

# These name a host to warm up, and nothing on it.
_HINTS = "link[rel~=preconnect], link[rel~=dns-prefetch]"
_RARER = (
    "[src], [srcset], [imagesrcset], [poster], [cite], object[data], [style*='url(' i], style, use, image,"
    " meta[property='og:image'], meta[name='twitter:image'], meta[http-equiv=refresh i], a[name]"
)
_ADDRESS_ATTRIBUTES = ("src", "poster", "cite", "data", "xlink:href")
# An address may hold commas, so only whitespace ends it.
_SRCSET = re.compile(r"[\s,]*(\S*[^\s,])(?:,+|\s[^,]*|$)")
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
# Comments and strings are matched so that a url() inside one is passed over.
_CSS = re.compile(
    rf"/\*.*?(?:\*/|\Z)|@namespace[^;]*|(?:url\(|@import)\s*+(?P<quoted>{_STRING})"
    rf"|url\(\s*+(?P<bare>(?:[^()\s\\]|\\.)++)|{_STRING}",
    re.IGNORECASE | re.DOTALL,
)


@dataclass
class Document:
    links: list[str] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    base: str = ""
    redirects: bool = False


def read_html(html: str | bytes) -> Document:
    tree = LexborHTMLParser(html)
    document = Document(anchors={node.id or "" for node in tree.css("[id]")})
    if base := tree.css_first("base[href]"):
        document.base = base.attributes["href"] or ""
    for node in tree.css(f"base, {_HINTS}"):
        node.remove()
    # Navigation makes `href` most of the work, so it has the shortest loop.
    document.links = [node.attributes.get("href") or "" for node in tree.css("[href]")]
    for node in tree.css(_RARER):
        _read_element(node, document)
    return document


def read_css(css: str) -> Document:
    return Document(list(_css_links(css)))


def _read_element(node: LexborNode, document: Document) -> None:
    attributes = {name: value or "" for name, value in node.attributes.items()}
    links = document.links
    links += [attributes[name] for name in _ADDRESS_ATTRIBUTES if name in attributes]
    for name in ("srcset", "imagesrcset"):
        links += _SRCSET.findall(attributes.get(name, ""))
    links += _css_links(node.text() if node.tag == "style" else attributes.get("style", ""))
    if node.tag == "a" and "name" in attributes:
        document.anchors.add(attributes["name"])
    elif node.tag == "meta" and "http-equiv" not in attributes:
        links.append(attributes.get("content", ""))
    elif node.tag == "meta" and (refresh := _REFRESH.match(attributes.get("content", ""))):
        links.append(refresh[1])
        document.redirects = True


def _css_links(css: str) -> Iterator[str]:
    for match in _CSS.finditer(css):
        url = match["bare"] or (match["quoted"] or "")[1:-1]
        # "#id" in a style names an element of whichever page uses the style.
        if url and not url.startswith(("#", "data:")):
            yield re.sub(r"\\(\W)", r"\1", url)
