"""A notebook's front matter: its own metadata, under the YAML that opens its first cell."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from typing import Any

import yaml

from mkdocs_concepts.notebooks.reading import Cell, Notebook
from mkdocs_concepts.problems import Problem

_BLOCK = re.compile(r"\s*?^---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE | re.DOTALL)
_STARTS_WITH_KEY = re.compile(r"""["']?[\w-]+["']?[ \t]*:""")
_OF_EDITORS = {
    *("kernelspec", "kernel_info", "language_info", "widgets", "jupytext", "jupyter", "orig_nbformat", "name"),
    *("colab", "accelerator", "kaggle", "vscode", "interpreter", "celltoolbar", "toc", "varInspector", "papermill"),
}
"""Metadata that describes the notebook to a program, and not the page to its reader."""


@dataclass(frozen=True)
class FrontMatter:
    meta: dict[str, Any]
    body: list[Cell]
    """The cells without the front matter."""
    problem: Problem | None = None


def read_front_matter(notebook: Notebook) -> FrontMatter:
    # Through JSON, since Jupytext's mappings are of a class that YAML cannot write.
    own = json.loads(json.dumps({k: v for k, v in notebook.metadata.items() if k not in _OF_EDITORS}, default=str))
    cells = [cell for cell in notebook.cells if cell.text.strip() or cell.outputs]
    block = _BLOCK.match(cells[0].text) if cells and cells[0].kind != "code" else None
    if block is None:
        return FrontMatter(own, cells)
    first, *others = cells
    line = first.text.count("\n", 0, block.end())
    rest = replace(first.source, text=first.text[block.end() :], first_line=first.source.first_line + line)
    body = [replace(first, source=rest), *others]
    try:
        meta = yaml.safe_load(block["yaml"])
    except Exception as error:  # YAML lets through whatever a constructor raises, as for the date 2024-13-45.
        if not _STARTS_WITH_KEY.match(block["yaml"]):
            return FrontMatter(own, cells)
        mark = getattr(error, "problem_mark", None)
        message = f"The front matter is not valid YAML ({getattr(error, 'problem', None) or error})."
        place = first.source.place(block.start("yaml") + (mark.index if mark else 0))
        return FrontMatter(own, body, Problem(message, "Correct it: a value that holds a colon needs quotes.", place))
    if not isinstance(meta, dict):  # Prose between two horizontal rules.
        return FrontMatter(own, cells)
    return FrontMatter({**own, **meta}, body)


def as_text(meta: dict[str, Any]) -> str:
    """Written even when empty, or MkDocs would take a first line such as "Note: ..." for front matter."""
    return f"---\n{yaml.safe_dump(meta, sort_keys=False)}---\n"
