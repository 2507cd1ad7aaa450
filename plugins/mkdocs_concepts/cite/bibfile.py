"""Reads the text of one `.bib` file into plain JSON, which can be kept between builds."""

from __future__ import annotations

import logging
import re
from typing import TYPE_CHECKING, TypeAlias, TypedDict

if TYPE_CHECKING:
    from bibtexparser import model

DEEPEST_NESTING = 50

Value: TypeAlias = str | list[str]
"""LaTeX, or where `@string` names are used, a list of LaTeX and names in turn. Those may be defined in any file."""


class Written(TypedDict):
    """An entry as its file has it."""

    key: str
    kind: str
    line: int
    fields: dict[str, Value]
    lines: dict[str, int]


class Fault(TypedDict):
    key: str
    line: int
    message: str
    remedy: str


class BibFile(TypedDict):
    entries: list[Written]
    strings: list[tuple[int, str, Value]]
    """Each definition's line, name and value."""
    faults: list[Fault]


# bibtexparser knows no `%` comments: it would read an entry that is commented out, and trip on a remark inside one.
_COMMENT = re.compile(r"(\n[ \t]*|[}\"0-9],[ \t]+|[}\"],)%[^\n]*")
_PART = re.compile(r"\s*(?:(?P<open>[{\"])|(?P<number>[0-9]+)(?![^\s#])|(?P<name>[^\s\"#%'(),={}]+))")
_AFTER_PART = re.compile(r"(?:\s|%[^\n]*)*+(?:(?P<more>#)|\Z)")
_DELIMITER = re.compile(r"\\[{}\"]|[{}\"]")
_FIELD_NAME = re.compile(r"[^\s\"#%'(),={}]+")
_START = re.compile(r"@\w*\s*[{(]\s*([^\s,{}=]*)")


class _BadValue(Exception):
    """Carries the remedy."""


def read_bibfile(text: str) -> BibFile:
    """Whatever is broken becomes a fault, and the rest is still read."""
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    # It would log each broken block, which the faults already cover.
    logging.getLogger("bibtexparser.splitter").disabled = True
    # It does not count a newline that follows a backslash.
    text = _COMMENT.sub(r"\1", f"\n{text}")[1:].replace("\\\n", "\\ \n")
    file = BibFile(entries=[], strings=[], faults=[])
    for block in Splitter(text).split().blocks:
        # Repeats are judged later, across all the files.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block is not None:
            block = block.ignore_error_block
        if isinstance(block, model.Entry):
            _read_entry(block, file)
        elif isinstance(block, model.String):
            try:
                file["strings"].append((_line(block), block.key.lower(), _read_value(block.value)))
            except _BadValue as error:
                message = f"The string '{block.key}' cannot be read."
                file["faults"].append(Fault(key="", line=_line(block), message=message, remedy=str(error)))
        elif isinstance(block, model.ParsingFailedBlock):
            file["faults"].append(_unreadable(block))
    return file


def _read_entry(block: model.Entry, file: BibFile) -> None:
    def fault(line: int, message: str, remedy: str) -> None:
        file["faults"].append(Fault(key=key, line=line, message=message, remedy=remedy))

    key = block.key
    if not key:
        return fault(_line(block), "The entry has no key.", "Put one after the opening brace.")
    fields: dict[str, Value] = {}
    lines: dict[str, int] = {}
    for field in block.fields:
        name, line = field.key.lower(), _line(field)
        if not name.isalpha() and not _FIELD_NAME.fullmatch(name):
            message = f"The entry '{key}' cannot be read: '{' '.join(name.split())[:60]}' is not the name of a field."
            return fault(line, message, "Write each field as name = {value}, and start a comment with %.")
        try:
            value = _read_value(field.value)
        except _BadValue as error:
            return fault(line, f"The entry '{key}' cannot be read past its field '{name}'.", str(error))
        if name in fields and value != fields[name]:
            fault(line, f"The entry '{key}' has the field '{name}' twice, and the first is used.", "Delete one.")
        elif value:
            fields[name], lines[name] = value, line
    file["entries"].append(Written(key=key, kind=block.entry_type, line=_line(block), fields=fields, lines=lines))
    return None


def _read_value(source: str) -> Value:
    """Take off the braces or quotes, and join what `#` joins."""
    if not source or (source[0] == "{" and source.find("}") == len(source) - 1):
        return source[1:-1].strip("\n\t")
    parts = [""]
    position = 0
    while True:
        if not (part := _PART.match(source, position)):
            raise _BadValue("Put its value in braces.")
        position = part.end()
        if part["open"]:
            position = _end_of_text(source, part.end(), closer="}" if part["open"] == "{" else '"')
            parts[-1] += source[part.end() : position - 1]
        elif part["number"]:
            parts[-1] += part["number"]
        else:
            parts += [part["name"], ""]
        if not (after := _AFTER_PART.match(source, position)):
            is_field = "=" in source[position:]
            raise _BadValue("Put a comma after it." if is_field else "Put its whole value in one pair of braces.")
        if not after["more"]:
            return parts if len(parts) > 1 else parts[0]
        position = after.end()


def _end_of_text(source: str, start: int, *, closer: str) -> int:
    depth = 0
    for mark in _DELIMITER.finditer(source, start):
        if depth == 0 and mark[0] == closer:
            return mark.end()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth > DEEPEST_NESTING:
            raise _BadValue(f"Nest its braces no more than {DEEPEST_NESTING} deep.")
        if depth < 0:
            break
    raise _BadValue("Make its braces and quotes pair up.")


def _unreadable(block: model.ParsingFailedBlock) -> Fault:
    start = _START.match(block.raw or "")
    key = start[1] if start else ""
    reason = str(getattr(block.error, "abort_reason", ""))
    if "comma after entry key" in reason:
        remedy = "Start it with a key and a comma."
    elif "Expected a `=`" in reason:
        remedy = "Write each field as name = {value}, with one comma between fields."
    else:
        remedy = "Close each of its braces and quotes."
    return Fault(key=key, line=_line(block), message=f"The entry '{key}' cannot be read.", remedy=remedy)


def _line(item: model.Block | model.Field) -> int:
    return (item.start_line or 0) + 1
