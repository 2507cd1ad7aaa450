"""Reduces titles and names to words that are equal however they were typed."""

from __future__ import annotations

import re
import unicodedata

# Letters that Unicode does not take apart, and marks that stand inside a word.
_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ȷ": "j", "ħ": "h"}
_GREEK = {
    chr(code): f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_SPELT_OUT = str.maketrans(_LETTERS | _GREEK | dict.fromkeys("'’ʼ‘`´", "") | {"&": " and ", "+": " plus "})
_WORD = re.compile(r"[^\W_]+")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text.replace("´", "")).casefold().translate(_SPELT_OUT)
    if not plain.isascii():
        plain = "".join(character for character in plain if not unicodedata.combining(character))
    return _WORD.findall(plain)


def with_digraphs(text: str) -> str:
    """Müller as Mueller, the other way in which accents are lost."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).lower().translate(_DIGRAPHS)
