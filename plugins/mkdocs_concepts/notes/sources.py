"""Takes private addresses out of the downloadable copy of a public notebook. Its code is left as the page shows it."""

from __future__ import annotations

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs_concepts.notes.marks import cells_of
from mkdocs_concepts.notes.markup import IsPrivate, code_without_addresses


def clean_copy(copy: Path, is_private: IsPrivate) -> None:
    """A copy with no such address is not touched."""
    if not copy.is_file():
        return
    original = copy.read_bytes().decode("utf-8-sig", "surrogateescape")
    clean = partial(code_without_addresses, is_private=is_private)
    if copy.suffix.lower() == ".ipynb":
        cleaned = _cleaned_notebook(original, is_private)
    elif copy.suffix.lower() == ".py":
        cleaned = re.sub(r"(?m)^#.*", lambda comment: clean(comment[0]), original)  # Jupytext's Markdown cells.
    else:
        cleaned = clean(original)
    if cleaned != original:
        copy.write_bytes(cleaned.encode(errors="surrogateescape"))


def _cleaned_notebook(text: str, is_private: IsPrivate) -> str:
    notebook = json.loads(text)
    for cell in cells_of(notebook):
        holders = [output.get("data") or {} for output in cell.get("outputs") or ()]
        for holder in holders if cell["cell_type"] == "code" else [cell]:
            for key in holder.keys() & {"source", "text/html", "text/markdown"}:
                holder[key] = _cleaned_lines(holder[key], is_private)
    return text if notebook == json.loads(text) else json.dumps(notebook, indent=1)


def _cleaned_lines(lines: Any, is_private: IsPrivate) -> Any:
    if isinstance(lines, list):
        return [_cleaned_lines(line, is_private) for line in lines]
    return code_without_addresses(lines, is_private) if isinstance(lines, str) else lines
