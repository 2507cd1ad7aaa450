"""Finds and removes addresses in finished HTML. It edits the text in place, so the rest stays byte for byte."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator

IsPrivate = Callable[[str], object]

STAND_IN = "(unpublished)"
"""Replaces the text of a link when that text is the address itself."""

_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^'"<>]++)*+"""
_PIECE = re.compile(
    r"<(?:(?P<comment>!--.*?(?:-->|\Z))"
    rf"|(?P<block>script|style)\b(?P<block_attributes>{_ATTRIBUTES})>(?P<code>.*?)(?=</(?P=block)|\Z)"
    rf"|(?P<tag>[a-z][\w:-]*+){_ATTRIBUTES}>)",
    re.DOTALL | re.IGNORECASE,
)
_VALUE = r"""=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)"""
_ATTRIBUTE = re.compile(rf"""(?:(?<!\s)\s++|(?<=["'/]))([^\s=<>"'/]++)\s*+{_VALUE}""")
_HOLDS_ADDRESS = re.compile(r"(?:.*[:-])?(?:href|src|url)|poster|data|action|formaction|cite|background|longdesc")
_HOLDS_CODE = re.compile(r"(?:image)?srcset|style|content|ping|srcdoc|value|on\w+|data-(?!plain$).*")
_WORD_OF_CODE = re.compile(r"""[^\s"'`()<>\[\]{},;=]+""")
_END_OF_LINK = re.compile(r"</a\s*>|(?=<a\b)|\Z", re.IGNORECASE)
# One pattern each, because a pattern that starts with plain text is found many times faster.
_LINK_VALUES = [re.compile(f"{name}{_VALUE}") for name in ("href", "src", "content")]
_PATH_ENDS = [re.compile(rb"/[^ ]*"), re.compile(rb"\.\w[^ ]*")]
_BREAKS = bytes.maketrans(b"\"'`()<>[]{},=\t\r\n", b" " * 16)


def link_values(page: str) -> set[str]:
    """The addresses that a theme writes."""
    return {value for pattern in _LINK_VALUES for value in pattern.findall(page)}


def path_words(page: str) -> set[str]:
    """Whatever looks like a path, in any attribute, comment, script or style."""
    words = page.encode(errors="replace").replace(b"</", b" ").translate(_BREAKS)
    ends = {match.end() for pattern in _PATH_ENDS for match in pattern.finditer(words)}
    return {words[words.rfind(b" ", 0, end) + 1 : end].decode() for end in ends}


def without_addresses(page: str, is_private: IsPrivate) -> tuple[str, list[str]]:
    """The HTML without its private addresses, and those addresses. A link leaves its text, and an image its `alt`."""
    removed: list[str] = []

    def removes(address: str) -> bool:
        if is_private(address):
            removed.append(address)
            return True
        return False

    kept, position = [], 0
    while piece := _PIECE.search(page, position):
        kept.append(page[position : piece.start()])
        position = piece.end()
        if piece["comment"]:
            kept.append("" if any(map(removes, addresses_in_code(piece["comment"][3:-3]))) else piece[0])
        elif piece["block"]:
            attributes = _without_attributes(piece["block_attributes"], removes)
            kept.append(f"<{piece['block']}{attributes}>{code_without_addresses(piece['code'], removes)}")
        elif (tag := _without_attributes(piece[0], removes)) == piece[0]:
            kept.append(tag)
        elif piece["tag"].lower() == "a" and "href" not in _attributes_of(tag):
            end = _END_OF_LINK.search(page, position)
            assert end is not None
            text, inner = without_addresses(page[position : end.start()], is_private)
            removed += inner
            kept.append(STAND_IN if shows_address(html.unescape(re.sub(r"<[^<>]*>", "", text)), is_private) else text)
            position = end.end()
        elif piece["tag"].lower() == "img" and "src" not in _attributes_of(tag):
            alt = _attributes_of(tag).get("alt", "")
            kept.append(STAND_IN if shows_address(alt, is_private) else html.escape(alt))
        else:
            kept.append(tag)
    return "".join([*kept, page[position:]]), removed


def code_without_addresses(code: str, is_private: IsPrivate) -> str:
    """CSS or a script with each private address blanked."""
    return _WORD_OF_CODE.sub(lambda word: "" if _is_path(word[0]) and is_private(word[0]) else word[0], code)


def shows_address(text: str, is_private: IsPrivate) -> bool:
    return _is_path(text) and bool(is_private(text))


def markup_of(page: str) -> str:
    """The tags, scripts and styles of a page: where it can use a file, as against merely speaking of one."""
    return "\n".join(piece[0] for piece in _PIECE.finditer(page) if not piece["comment"])


def _without_attributes(tag: str, removes: Callable[[str], bool]) -> str:
    def keep_or_drop(attribute: re.Match[str]) -> str:
        name = attribute[1].lower()
        if _HOLDS_ADDRESS.fullmatch(name):
            return "" if removes(_value_of(attribute)) else attribute[0]
        if _HOLDS_CODE.fullmatch(name):
            return "" if any(map(removes, addresses_in_code(_value_of(attribute)))) else attribute[0]
        return attribute[0]

    return _ATTRIBUTE.sub(keep_or_drop, tag) if "=" in tag else tag


def _attributes_of(tag: str) -> dict[str, str]:
    return {attribute[1].lower(): _value_of(attribute) for attribute in _ATTRIBUTE.finditer(tag)}


def _value_of(attribute: re.Match[str]) -> str:
    value = attribute[2]
    return html.unescape(value[1:-1] if value[0] in "\"'" else value)


def addresses_in_code(code: str) -> Iterator[str]:
    return filter(_is_path, _WORD_OF_CODE.findall(code))


def _is_path(word: str) -> bool:
    """A bare word such as "raw" could be a relative address, but outside `href` it seldom is."""
    return "/" in word or "." in word.strip(".")
