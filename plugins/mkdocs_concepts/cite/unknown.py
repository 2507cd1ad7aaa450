"""What to say about a key that names no entry."""

from __future__ import annotations

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from mkdocs_concepts.cite.library import Library
from mkdocs_concepts.problems import did_you_mean

_NAME_AND_YEAR = re.compile(r"[^\W\d_]{2}[-_:.]?(?:1[5-9]|20)[0-9]{2}(?![0-9])")
_SHORTEST_TYPO = 6
_TYPO_LIKENESS = 88


@dataclass(frozen=True)
class Verdict:
    message: str
    remedy: str
    looks_like_key: bool
    """Otherwise a bare `@word` is taken for a handle or a decorator, and passes without a word."""


_verdicts: WeakKeyDictionary[Library, dict[str, Verdict]] = WeakKeyDictionary()


def judge(key: str, library: Library) -> Verdict:
    verdicts = _verdicts.setdefault(library, {})
    if key not in verdicts:
        verdicts[key] = _judge(key, library)
    return verdicts[key]


def _judge(key: str, library: Library) -> Verdict:
    if broken := library.problems_of(key):
        return Verdict(f"The entry '{key}' cannot be read.", f"Mend it at {broken[0].place}.", looks_like_key=True)
    message = f"No entry has the key '{key}'."
    if not library.files:
        return Verdict(message, "Add bib/references.bib, or name your file in the 'bib' option.", looks_like_key=False)
    remedy = did_you_mean(key, library) or "Add it to a .bib file, or write \\@ for a plain @."
    return Verdict(message, remedy, bool(_NAME_AND_YEAR.search(key)) or _is_typo(key, library))


def _is_typo(key: str, library: Library) -> bool:
    from rapidfuzz import fuzz, process

    if len(key) < _SHORTEST_TYPO:
        return False
    near = process.extractOne(
        key, list(library), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=_TYPO_LIKENESS
    )
    return near is not None
