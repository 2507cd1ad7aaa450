"""A licence as authors name it, with its address where that is well known."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mkdocs_concepts.problems import ProblemError

WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_CREATIVE_COMMONS = re.compile(r"cc-(?P<terms>by(?:-nc)?(?:-sa|-nd)?)-(?P<version>[1-4]\.0|2\.5)")
_CREATIVE_COMMONS_ADDRESS = re.compile(r"https?://creativecommons\.org/licenses/([a-z-]+)/([\d.]+)/?")


@dataclass(frozen=True)
class Licence:
    name: str
    url: str = ""


_CC0 = Licence("CC0 1.0", "https://creativecommons.org/publicdomain/zero/1.0/")
_KNOWN = {
    "cc0": _CC0,
    "cc0-1.0": _CC0,
    "mit": Licence("MIT", "https://spdx.org/licenses/MIT.html"),
    "apache-2.0": Licence("Apache 2.0", "https://www.apache.org/licenses/LICENSE-2.0"),
}


def as_licence(value: Any) -> Licence | None:
    if value is None or value is False or value == "":
        return None
    if isinstance(value, str):
        return _named(value.strip())
    if isinstance(value, Mapping) and isinstance(name := value.get("name"), str) and set(value) <= {"name", "url"}:
        url = str(value.get("url") or _named(name).url)
        if url and not WEB_ADDRESS.fullmatch(url):
            raise ProblemError(f"The licence's url '{url}' is not a web address.", "Start it with https://.")
        return Licence(name, url)
    raise ProblemError("The licence cannot be read.", "Write a name such as CC-BY-4.0, or {name: ..., url: ...}.")


def _named(name: str) -> Licence:
    if address := _CREATIVE_COMMONS_ADDRESS.fullmatch(name):
        return Licence(f"CC {address[1].upper()} {address[2]}", name)
    if WEB_ADDRESS.fullmatch(name):
        return Licence(name, name)
    key = "-".join(name.lower().split())
    if found := _CREATIVE_COMMONS.fullmatch(key):
        terms, version = found.groups()
        return Licence(f"CC {terms.upper()} {version}", f"https://creativecommons.org/licenses/{terms}/{version}/")
    return _KNOWN.get(key, Licence(name))
