"""The fences, each with the module that draws it."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markupsafe import Markup

    from mkdocs_concepts.tokens.page import Page

FENCES = {
    "tokens": "split_figure",
    "token-table": "table_figure",
    "token-training": "training.figure",
    "token-playground": "playground.figure",
}


def draw_fence(name: str, source: str, page: Page) -> Markup:
    """Each module has `figure(source, page)`, which returns HTML or raises `ProblemError`. It loads on first use."""
    html: Markup = import_module(f"mkdocs_concepts.tokens.{FENCES[name]}").figure(source, page)
    return html
