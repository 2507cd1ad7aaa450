"""Decoded LaTeX on its way to text or HTML: plain characters, with control characters to mark styles and links.

Control characters are taken out of a field before it is decoded, so no field can forge a mark.
"""

from __future__ import annotations

import re

OPEN, CLOSE, ADDRESS = "\x01", "\x04", "\x05"
TAGS = {"e": "em", "b": "strong", "c": "code", "^": "sup", "_": "sub"}

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": "\u00a0", "{": "", "}": ""}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))


def styled(style: str, text: str) -> str:
    """Mark `text` with one of the keys of `TAGS`."""
    return f"{OPEN}{style}{text}{CLOSE}" if text.strip() else text


def typeset(latex: str) -> str:
    """Decode text that has no macros and no maths."""
    return _LIGATURE.sub(lambda found: _LIGATURES[found[0]], latex)
