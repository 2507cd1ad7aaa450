"""The CSS, JavaScript and fonts that ship in each feature's `static` folder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE = Path(__file__).parent
SITE_FOLDER = "assets/concepts"
BASE_STYLE = "base.css"


def source_path(asset: str) -> Path:
    """Where an asset such as "cite/preview.js" or "base.css" is in the package."""
    feature, _, name = asset.rpartition("/")
    return PACKAGE / feature / "static" / name


def site_path(asset: str) -> str:
    return f"{SITE_FOLDER}/{asset}"


def of_feature(feature: str) -> Iterator[str]:
    for path in sorted((PACKAGE / feature / "static").glob("*.*")):
        yield f"{feature}/{path.name}"


def inline_styles(assets: Iterable[str]) -> str:
    """The styles among `assets` as one element, for builders that publish no files for us."""
    styles = [asset for asset in assets if asset.endswith(".css")]
    if not styles:
        return ""
    return "\n<style>" + "".join(source_path(s).read_text("utf-8") for s in [BASE_STYLE, *styles]) + "</style>"
