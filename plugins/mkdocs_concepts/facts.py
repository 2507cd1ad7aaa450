"""The record of a rendered page: what it read, what it found, and what is wrong with it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from mkdocs_concepts.problems import Place, Problem, ProblemError


@dataclass
class Facts:
    """All that rendering a page yields besides its HTML. It is plain JSON, so that it can be cached with the HTML."""

    is_note: bool = False
    found: dict[str, list[Any]] = field(default_factory=dict)
    """What site-wide results are made from, such as the keys cited, under names like "cite.keys"."""
    inputs: dict[str, dict[str, str]] = field(default_factory=dict)
    """The fingerprint of each thing that the HTML depends on, by kind and name."""
    assets: list[str] = field(default_factory=list)
    """The scripts and styles that the page needs, such as "cite/preview.js"."""
    problems: list[Problem] = field(default_factory=list)

    def add(self, name: str, value: Any) -> None:
        self.found.setdefault(name, []).append(value)

    def all(self, name: str) -> list[Any]:
        return self.found.get(name, [])

    def depends_on(self, kind: str, name: str, fingerprint: str) -> None:
        """Record an input. The feature also puts a function in `Site.fingerprints[kind]` that gives today's value."""
        self.inputs.setdefault(kind, {})[name] = fingerprint

    def reads(self, path: Path) -> None:
        """Record a file as an input, even a missing one. Call it before reading, so that a racing edit is noticed."""
        name = str(path.absolute())
        self.depends_on("file", name, file_fingerprint(name))

    def embeds(self, path: Path) -> None:
        """`reads`, for a file whose content the page shows. `ProblemError` keeps raw notes off a published page."""
        self.reads(path)
        if not self.is_note and (test := is_private.get()):
            name = str(path.absolute())
            private = test(name)
            self.depends_on("private", name, "private" if private else "")
            if private:
                # The message may be shown on the page, so it does not name the file.
                raise ProblemError("A published page cannot show a raw note.", "Publish that file, or use another.")

    def needs(self, asset: str) -> None:
        if asset not in self.assets:
            self.assets.append(asset)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Facts:
        problems = [Problem(**{**p, "place": p["place"] and Place(**p["place"])}) for p in data["problems"]]
        return cls(**{**data, "problems": problems})


rendering: ContextVar[Facts | None] = ContextVar("rendering", default=None)
"""The facts of the page that MkDocs is rendering now. Extensions get them through `extension.facts_of`."""

is_private: ContextVar[Callable[[str], bool] | None] = ContextVar("is_private", default=None)
"""Whether an absolute path is a raw note or is kept with them. concepts-notes sets it for the length of a build."""


def file_fingerprint(path: str) -> str:
    """The SHA-256 of a file, or "" when it cannot be read."""
    try:
        stat = Path(path).stat()
        return _hash_file(path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    except (OSError, ValueError):
        return ""


def folder_fingerprint(folder: str) -> str:
    """Covers the names and content of the files under a folder, which need not exist."""
    files: list[str] = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = (name for name in folders if name != "__pycache__")
        files += (os.path.join(parent, name) for name in names)
    listing = [(path[len(folder) :], file_fingerprint(path)) for path in sorted(files)]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


@lru_cache(maxsize=16384)
def _hash_file(path: str, *_version: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
