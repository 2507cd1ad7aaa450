"""Takes notes out of a hand-written `nav`, and puts the board into any navigation."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mkdocs.structure.nav import Navigation
    from mkdocs.structure.pages import Page


def pruned(entry: Any, is_private: Callable[[str], bool]) -> Any:
    """A `nav` entry without what is private, or None when that leaves nothing: a section's title may be secret too."""
    if isinstance(entry, str):
        return None if is_private(entry) else entry
    if isinstance(entry, list) and entry:
        return [kept for child in entry if (kept := pruned(child, is_private)) is not None] or None
    if isinstance(entry, dict) and entry:
        children = ((title, pruned(child, is_private)) for title, child in entry.items())
        return {title: child for title, child in children if child is not None} or None
    return entry


def add_board(nav: Navigation, board: Page) -> None:
    if not any(page is board for page in nav.pages):
        nav.items.append(board)
        nav.pages.append(board)
