"""Reads whether a file marks itself `draft: true`. MkDocs drops front matter that it cannot read; here doubt counts."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from mkdocs.utils import markdown_extensions
from mkdocs.utils.meta import get_data

from mkdocs_concepts.files import read_text, shown_path
from mkdocs_concepts.front_matter import OPENING, STARTS_WITH_KEY, find_block, read_mapping
from mkdocs_concepts.locate import Source
from mkdocs_concepts.problems import Place, Problem, ProblemError

PAGE_SUFFIXES = (*markdown_extensions, ".ipynb")
SCRIPT_SUFFIXES = (".py", ".qmd", ".rmd")
"""Jupytext reads these as notebooks, but most such files are not."""

_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0", "none", ""}
_DRAFT_LINE = re.compile(
    r"""^[ ]{0,3}(?:<!--[ ]*)?["']?draft["']?[^\S\n]*[:=：][^\S\n]*["']?(?:true|yes|on|1)["']?[^\S\n]*(?:\#.*|-->)?$""",
    re.MULTILINE | re.IGNORECASE,
)
_HEAD_LINES = 50


@dataclass(frozen=True)
class Mark:
    """What a file says of itself."""

    draft: bool | None = None
    """None when it does not say. True also when it cannot be understood, and then `problem` gives the cause."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    problem: Problem | None = None
    is_text: bool = True
    """False when MkDocs would stop on the file."""
    body: str | None = None
    """The Markdown, when the front matter is sound but stands where MkDocs does not look for it."""


def read_mark(path: str, root: Path) -> Mark:
    """The mark of a page, a notebook, a script or a folder's YAML file of defaults. Problems are placed from `root`."""
    try:
        stat = os.stat(path)
    except OSError:
        return _read_mark.__wrapped__(path, root)
    return _read_mark(path, root, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


def mark_of_markdown(text: str, shown_as: str, cell: int | None = None) -> Mark:
    source = Source(shown_as, text, cell)
    mark, body = Mark(), source
    if block := find_block(source):
        mark = _mark_of_yaml(block.source)
        if mark.meta:
            body = block.rest
            if block.follows_gap or not (body.text or text.endswith("\n")):
                mark = replace(mark, body=body.text.lstrip("\n"))
        elif not block.starts_with_key and (block.follows_gap or block.source.text.startswith("\n")):
            mark = Mark()  # Prose between two horizontal rules.
    elif not (opening := OPENING.match(text)):
        mark = _mark_of_meta(get_data(text)[1], source.place())  # MkDocs also reads bare `key: value` lines.
    elif STARTS_WITH_KEY.match(text[opening.end() :].partition("\n")[0]):
        return _doubt(
            "The front matter is never closed", "End it with a line of `---`.", source.place(opening.end() - 1)
        )
    return mark if mark.draft else _stray_mark(body) or mark


def cells_of(notebook: Mapping[str, Any]) -> list[Any]:
    """Format 3 keeps the cells in worksheets."""
    return [cell for sheet in notebook.get("worksheets") or [notebook] for cell in sheet["cells"]]


def means_draft(meta: Mapping[str, Any]) -> bool:
    return bool(_mark_of_meta(meta, Place("")).draft)


@lru_cache(maxsize=16384)
def _read_mark(path: str, root: Path, *_version: int) -> Mark:
    suffix, shown_as = os.path.splitext(path)[1].lower(), shown_path(path, root)
    try:
        text = read_text(Path(path), shown_as)
    except ProblemError as error:
        if suffix in SCRIPT_SUFFIXES:
            return Mark()
        return replace(_unreadable(error, shown_as), is_text=False)
    if suffix == ".ipynb":
        return _mark_of_notebook(text, shown_as)
    if suffix in SCRIPT_SUFFIXES:
        head = _leading_comments(text) if suffix == ".py" else text
        return replace(mark_of_markdown(head, shown_as), body=None) if "draft" in head.lower() else Mark()
    if suffix in PAGE_SUFFIXES:
        return mark_of_markdown(text, shown_as)
    return _mark_of_yaml(Source(shown_as, text))


def _mark_of_yaml(source: Source) -> Mark:
    try:
        meta = read_mapping(source)
    except ProblemError as error:
        return _unreadable(error, source.path)
    if meta is None:
        return Mark()
    key = re.search(r"^[^\w\n]*draft\b", source.text, re.MULTILINE | re.IGNORECASE)
    mark = _mark_of_meta(meta, source.place(key.end() if key else 0))
    # YAML keeps the last of two equal keys, and reads `draft:true` as part of the value above it.
    for line_match in _DRAFT_LINE.finditer("" if mark.draft else source.text):
        if not line_match[0].startswith(" "):
            remedy = "Keep one `draft` line."
            return _doubt("The front matter contradicts itself", remedy, source.place(line_match.start()))
    return mark


def _mark_of_meta(meta: Mapping[str, Any], place: Place) -> Mark:
    # Jupytext keeps a notebook's metadata under `jupyter`.
    scopes = [meta, meta["jupyter"]] if isinstance(meta.get("jupyter"), dict) else [meta]
    values = [value for scope in scopes for key, value in scope.items() if str(key).strip().lower() == "draft"]
    words = {"?" if isinstance(value, list | dict) else str(value).strip().lower() for value in values}
    if words - _YES - _NO:
        doubt = _doubt("`draft` is neither true nor false", "Write `draft: true` or `draft: false`.", place)
        return replace(doubt, meta=meta)
    return Mark(bool(words & _YES) if words else None, meta)


def _stray_mark(source: Source) -> Mark | None:
    """A `draft: true` near the top that is in neither the front matter nor code, as in TOML or below a comment."""
    end = sum(len(line) + 1 for line in source.text.split("\n", _HEAD_LINES)[:_HEAD_LINES])
    for match in _DRAFT_LINE.finditer(source.text, 0, end):
        if not source.is_code(match.start()):
            remedy = "Start the file with three lines: `---`, `draft: true` and `---`. Put an example in a code fence."
            return _doubt("This `draft` line is not part of any front matter", remedy, source.place(match.start()))
    return None


def _mark_of_notebook(text: str, shown_as: str) -> Mark:
    remedy = "Restore it, or open and save it in Jupyter."
    try:
        notebook = json.loads(text)
        own = _mark_of_meta(notebook.get("metadata") or {}, Place(shown_as))
        cells = [(cell["cell_type"], "".join(cell.get("source") or "")) for cell in cells_of(notebook)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        place = Place(shown_as, getattr(error, "lineno", 1))
        return replace(_doubt("The file is not a Jupyter notebook", remedy, place), is_text=False)
    marks = [own]
    written = ((number, kind, source) for number, (kind, source) in enumerate(cells, 1) if source.strip())
    for number, _, source in takewhile(lambda cell: cell[1] != "code", written):
        source = source.replace("\r\n", "\n")
        if len(marks) == 1 or _DRAFT_LINE.search(source):
            marks.append(mark_of_markdown(source, shown_as, number))
    decisive = next((mark for mark in marks if mark.draft), None) or next((m for m in marks if m.draft is False), own)
    return Mark(decisive.draft, {key: value for mark in marks for key, value in mark.meta.items()}, decisive.problem)


def _leading_comments(script: str) -> str:
    """The comments that open a script, as text, line for line. Cell markers and the lines for Python are blanked."""
    lines = takewhile(lambda line: line.startswith("#") or not line.strip(), script.split("\n"))
    return "".join(re.sub(r"^#(?:!.*| ?%%.*| -[*]-.*| ?)", "", line) + "\n" for line in lines)


def _unreadable(error: ProblemError, shown_as: str) -> Mark:
    return _doubt(error.problem.message.rstrip("."), error.problem.remedy, error.problem.place or Place(shown_as))


def _doubt(cause: str, remedy: str, place: Place) -> Mark:
    return Mark(draft=True, problem=Problem(f"{cause}, so the page is withheld as a raw note.", remedy, place))
