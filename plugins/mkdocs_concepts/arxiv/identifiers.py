"""From identifiers to addresses and dates, and back. The grammar itself is in `cite.eprints`."""

from __future__ import annotations

import re

from mkdocs_concepts.cite.eprints import mentions

_PAPER_ADDRESS = re.compile(
    r"https?://(?:(?:www\.|export\.)?(?P<page>arxiv\.org/(?:abs|pdf|html)/)|(?:dx\.|www\.)?doi\.org/(?=10\.48550))",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:\.pdf)?/?(?:[?#].*)?", re.IGNORECASE | re.DOTALL)


def abstract_address(identifier: str) -> str:
    return f"https://arxiv.org/abs/{identifier}"


def identifier_at(address: str) -> str | None:
    """The well-formed identifier of the paper whose abstract, PDF, HTML or DOI is at `address`, if there is one."""
    host = _PAPER_ADDRESS.match(address)
    mention = host and next(mentions(address), None)
    if not host or not mention or mention.start > host.end() or not _ENDING.fullmatch(address, mention.end):
        return None
    return None if mention.eprint.fault else mention.eprint.id


def year_of(identifier: str) -> int:
    """The year in which a well-formed identifier was given out."""
    archive, _, number = identifier.rpartition("/")
    year = int(number[:2])
    return year + (1900 if archive and year >= 91 else 2000)
