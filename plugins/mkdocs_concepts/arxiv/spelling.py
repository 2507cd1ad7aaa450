"""Reduces titles and names to words that are equal however they were typed."""

from __future__ import annotations

import unicodedata

# Letters that Unicode does not take apart, and marks that stand inside a word.
_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ȷ": "j", "ħ": "h"}
_GREEK = {
    chr(code): f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_SPELT_OUT = str.maketrans(_LETTERS | _GREEK | dict.fromkeys("'’ʼ‘`´", "") | {"&": " and ", "+": " plus "})
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.replace("´", "")).casefold().translate(_SPELT_OUT)
    return "".join(c if c.isalnum() else "" if unicodedata.combining(c) else " " for c in plain).split()


def with_digraphs(text: str) -> str:
    """Müller as Mueller, the other way in which accents are lost."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).lower().translate(_DIGRAPHS)
