"""Markup lives in each feature's `templates` folder. A site overrides it from `<custom_dir>/concepts/`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from mkdocs_concepts.assets import PACKAGE
from mkdocs_concepts.facts import folder_fingerprint
from mkdocs_concepts.problems import Problem

_OVERRIDES = "concepts"
_SHIPPED = ChoiceLoader(
    [
        PrefixLoader({folder.parent.name: FileSystemLoader(folder) for folder in PACKAGE.glob("*/templates")}),
        FileSystemLoader(PACKAGE / "templates"),
    ]
)

environment = Environment(
    loader=_SHIPPED, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
)


def use_overrides(custom_dir: str | None) -> None:
    """Called once a build. Overrides get a new loader each time, so that an edited one is read again."""
    folder = Path(custom_dir, _OVERRIDES) if custom_dir else None
    loader: BaseLoader = ChoiceLoader([FileSystemLoader(folder), _SHIPPED]) if folder and folder.is_dir() else _SHIPPED
    if loader is not environment.loader and environment.cache is not None:
        environment.cache.clear()
    environment.loader = loader


def overrides_fingerprint(custom_dir: str | None) -> str:
    """For the key of markup that is kept. It covers every override, since one may include another."""
    return folder_fingerprint(str(Path(custom_dir, _OVERRIDES))) if custom_dir else ""


def render(template: str, /, **context: Any) -> Markup:
    """Render a template such as "cite/reference.html"."""
    return Markup(environment.get_template(template).render(context))


def render_problem(problem: Problem, *, inline: bool = False) -> Markup:
    """A problem shown where the broken figure or value would have been."""
    return render("problem.html", problem=problem, inline=inline)
