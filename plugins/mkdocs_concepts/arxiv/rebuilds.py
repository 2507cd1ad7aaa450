"""Spares a rebuild from comparing titles and authors again while the claims, the lock and the day are the same."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from mkdocs_concepts.arxiv.claims import Claim
from mkdocs_concepts.arxiv.lock import Lock, today
from mkdocs_concepts.arxiv.verdicts import Status, Verdict, judge

Remember: TypeAlias = Callable[[str, str, Callable[[], list[Any]]], list[Any]]


def judge_all(claims: Sequence[Claim], lock: Lock, remember: Remember) -> dict[Claim, Verdict]:
    said = [c.entry.fingerprint if c.entry else ([e.id for e in c.eprints], c.titles) for c in claims]
    key = hashlib.sha256(repr((lock.source, lock.fingerprint, today(), said)).encode()).hexdigest()
    kept = remember("arxiv.verdicts", key, lambda: [_to_json(judge(claim, lock)) for claim in claims])
    return {claim: _from_json(*data) if data else judge(claim, lock) for claim, data in zip(claims, kept, strict=True)}


def _to_json(verdict: Verdict) -> list[Any] | None:
    if verdict.problems:  # Their lines can move without any change to what an entry says.
        return None
    checked = verdict.checked and verdict.checked.isoformat()
    return [str(verdict.status), checked, list(verdict.parts), list(verdict.wanted)]


def _from_json(status: str, checked: str | None, parts: list[str], wanted: list[str]) -> Verdict:
    date = datetime.date.fromisoformat(checked) if checked else None
    return Verdict(Status(status), checked=date, parts=tuple(parts), wanted=tuple(wanted))
