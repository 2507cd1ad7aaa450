"""Listens to what is logged while a result is made, since using the result again must log the same."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class _Listener(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


@contextmanager
def listening() -> Iterator[list[logging.LogRecord]]:
    listener = _Listener()
    # ProperDocs logs under its own name, and its plugins under either.
    loggers = [logging.getLogger(name) for name in ("mkdocs", "properdocs")]
    for logger in loggers:
        logger.addHandler(listener)
    try:
        yield listener.records
    finally:
        for logger in loggers:
            logger.removeHandler(listener)


def silence() -> None:
    for name in ("mkdocs", "properdocs", ""):
        logging.getLogger(name).handlers = [logging.NullHandler()]
