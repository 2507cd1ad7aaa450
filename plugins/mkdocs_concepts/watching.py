"""Makes `mkdocs serve` rebuild when something outside `docs/` changes."""

from __future__ import annotations

import glob
import os
import tempfile
import uuid
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

from watchdog.events import FileSystemEvent, FileSystemEventHandler

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer
    from watchdog.observers.api import ObservedWatch

_CHANGES = {"created", "deleted", "modified", "moved"}


class Watcher(FileSystemEventHandler):
    """Follows files through their folders, and so also sees one that is new, replaced, or deleted and restored.

    The server would rebuild for any file in a folder that it watched itself, our own lock files included. So it
    watches one signal file, which is written when a file that matters changes.
    """

    def __init__(self, server: LiveReloadServer) -> None:
        self._server = server
        self._names: dict[Path, frozenset[str]] = {}
        self._watches: dict[Path, ObservedWatch] = {}
        self._gone: set[Path] = set()
        self._trees: set[Path] = set()
        self._scratch = tempfile.TemporaryDirectory(prefix="concepts-")
        self._signal = Path(self._scratch.name, "changed")
        self._signal.touch()
        server.watch(self._scratch.name)

    def follow(self, paths: Iterable[Path]) -> None:
        """Each path is a folder, a file that need not exist, or a glob."""
        # The observer gives up on a folder that is deleted, as by a change of branch, even if it comes back.
        while self._gone:
            folder = self._gone.pop()
            self._names.pop(folder, None)
            if watch := self._watches.pop(folder, None):
                self._server.observer.unschedule(watch)
        for path in paths:
            if not path.is_dir():
                self._follow_file(path)
            elif path not in self._trees:
                self._trees.add(path)
                self._server.watch(str(path))

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type not in _CHANGES or (event.is_directory and event.event_type == "modified"):
            return
        if event.event_type == "deleted" and (folder := Path(os.fsdecode(event.src_path))) in self._watches:
            self._gone.add(folder)
            self._signal.write_text(uuid.uuid4().hex)
        for path in (Path(os.fsdecode(event.src_path)), Path(os.fsdecode(event.dest_path))):
            if any(path.name == name or fnmatch(path.name, name) for name in self._names.get(path.parent, ())):
                self._signal.write_text(uuid.uuid4().hex)

    def _follow_file(self, path: Path) -> None:
        if path.is_symlink():
            self._follow_file(path.resolve())
        if not path.parent.is_dir():
            for folder in glob.glob(f"{path.parent}{os.sep}", recursive=True):
                self._follow_file(Path(folder, path.name))
            self._follow_file(path.parent)
            return
        if path.parent not in self._names:
            self._watches[path.parent] = self._server.observer.schedule(self, str(path.parent), recursive=False)
        # Replaced whole, because the observer's thread reads it.
        self._names[path.parent] = self._names.get(path.parent, frozenset()) | {path.name}
