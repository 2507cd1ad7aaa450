"""Forked processes that fill the cache from the last page backwards, while MkDocs works forwards.

A helper hands back cache entries and nothing else. The build checks their keys like any others, so a helper that
guesses wrong, fails or is killed costs only time.
"""

from __future__ import annotations

import mmap
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from mkdocs_concepts.cache import logs
from mkdocs_concepts.cache.store import Store

if TYPE_CHECKING:
    from mkdocs.structure.pages import Page

_PAGES_FOR_A_HELPER = 10
_MOST_HELPERS = 3
_FREE, _TAKEN_BY_BUILD, _TAKEN_BY_HELPER = range(3)


class Helpers:
    """For one pass over the pages."""

    def __init__(self, store: Store, pages: Callable[[], Sequence[Page]], work: Callable[[Page], None]) -> None:
        self._store, self._list_pages, self._work = store, pages, work
        self._missed: set[str] = set()
        self._has_started = False
        self._positions: dict[str, int] = {}
        self._claims: mmap.mmap | None = None
        self._running: list[tuple[int, IO[bytes]]] = []

    def on_miss(self, page: Page) -> bool:
        """The build is about to work on `page`. If a helper has it, wait for the helpers' entries and say so."""
        uri = page.file.src_uri
        self._missed.add(uri)
        # A few misses are an edit. By the third, the modules and templates that helpers need are loaded too.
        if len(self._missed) == 3 and not self._has_started:
            self._has_started = True
            self._start(page)
        if not self._running or self._claims is None or uri not in self._positions:
            return False
        if self._claims[self._positions[uri]] != _TAKEN_BY_HELPER:
            self._claims[self._positions[uri]] = _TAKEN_BY_BUILD
            return False
        self._claims[:] = bytes([_TAKEN_BY_BUILD]) * len(self._claims)
        while self._running:
            process, results = self._running[-1]
            with suppress(ChildProcessError):
                os.waitpid(process, 0)
            self._running.pop()
            with results:
                results.seek(0)
                self._store.merge(results.read())
        return True

    def stop(self) -> None:
        while self._running:
            process, results = self._running.pop()
            results.close()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)

    def _start(self, current: Page) -> None:
        # Elsewhere, and with other threads running, a forked process can crash or hang on a lock that it inherits.
        if sys.platform != "linux" or threading.active_count() > 1:
            return
        pages = self._list_pages()
        pages = pages[next((index for index, page in enumerate(pages) if page is current), len(pages)) + 1 :]
        count = min(len(os.sched_getaffinity(0)) - 1, len(pages) // _PAGES_FOR_A_HELPER, _MOST_HELPERS)
        if count < 1:
            return
        self._positions = {page.file.src_uri: position for position, page in enumerate(pages)}
        self._claims = claims = mmap.mmap(-1, len(pages))
        with suppress(OSError):
            for _ in range(count):
                results, build = tempfile.TemporaryFile(), os.getpid()  # noqa: SIM115
                if process := os.fork():
                    self._running.append((process, results))
                else:
                    self._help(pages, claims, results, build)

    def _help(self, pages: Sequence[Page], claims: mmap.mmap, results: IO[bytes], build: int) -> None:
        try:
            self._running = []
            logs.silence()
            self._store.mark_saved()
            for position in reversed(range(len(pages))):
                if claims[position] == _TAKEN_BY_BUILD or os.getppid() != build:
                    break
                # Two processes may take one page at the same moment, which wastes a page and does no harm.
                if claims[position] == _FREE:
                    claims[position] = _TAKEN_BY_HELPER
                    with suppress(Exception):  # The build will meet the same error, and report it.
                        self._work(pages[position])
            results.write(self._store.unsaved())
            results.flush()
        finally:
            os._exit(0)
