"""One build of a site, as the plugins share it: each page's facts, the assets, and the problem report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mkdocs.utils import get_relative_url

from mkdocs_concepts.facts import Facts, file_fingerprint
from mkdocs_concepts.files import read_text, shown_path
from mkdocs_concepts.locate import Source, placed
from mkdocs_concepts.problems import Problem, ProblemError

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.files import File
    from mkdocs.structure.pages import Page

Json = TypeVar("Json")


def root_of(config: MkDocsConfig) -> Path:
    """The folder of mkdocs.yml. Every configured path is relative to it."""
    return Path(config.config_file_path or "mkdocs.yml").absolute().parent


@dataclass
class Rendered:
    """A page of this build."""

    page: Page
    facts: Facts
    cells: list[Source] | None = None
    """A notebook's cells, which stand in for its file when a problem is located."""

    def link_to(self, url: str) -> str:
        """The address of `url`, which is relative to the site's root, as seen from this page."""
        return get_relative_url(url, self.page.url)


class Site:
    def __init__(self, config: MkDocsConfig, *, command: str) -> None:
        self.config = config
        self.root = root_of(config)
        self.command = command
        """"build", "gh-deploy", "serve", or "survey" when a command renders the pages only for their facts."""
        self.pages: dict[str, Rendered] = {}
        """By `src_uri`. Complete from `on_env` on."""
        self.notes: set[str] = set()
        """The `src_uri` of each raw note, once concepts-notes has seen the files."""
        self.problems: list[Problem] = []
        """Problems that belong to no one page. They are reported with the pages' own, at the end of `on_env`."""
        self.fingerprints: dict[str, Callable[[str], str]] = {"file": file_fingerprint}
        """For each kind of input in `Facts.inputs`, what gives a named input's fingerprint today."""
        self.watched: set[Path] = set()
        """Absolute files, folders and globs for `serve` to watch, besides the files that pages read."""
        self.published_assets: set[str] = set()
        self.memory: Callable[[str, str, Callable[[], Any]], Any] = lambda _name, _key, compute: compute()
        """concepts-cache replaces this. See `remember`."""

    @property
    def shows_notes(self) -> bool:
        preview = os.environ.get("CONCEPTS_PREVIEW", "").strip().lower() in {"1", "true", "yes", "on"}
        return self.command in {"serve", "survey"} or preview

    def public_pages(self) -> Iterator[Rendered]:
        return (rendered for rendered in self.pages.values() if not rendered.facts.is_note)

    def add_extension(self, name: str, **options: Any) -> None:
        """Turn a Markdown extension on. The options are laid over any that the author gave it."""
        if name not in self.config.markdown_extensions:
            self.config.markdown_extensions.append(name)
        if options:
            self.config.mdx_configs[name] = {**self.config.mdx_configs.get(name, {}), **options}

    def add_assets(self, names: Iterable[str]) -> None:
        """Publish assets. Styles join the one stylesheet, and a script loads only where `Facts.needs` names it."""
        self.published_assets.update(names)

    def remember(self, name: str, key: str, compute: Callable[[], Json]) -> Json:
        """`compute()`, which returns plain JSON and depends on `key` alone. concepts-cache keeps it between builds."""
        result: Json = self.memory(name, key, compute)
        return result

    def path_of(self, file: File) -> str:
        """A file's path as reports show it."""
        return shown_path(file.abs_src_path or Path(self.config.docs_dir, file.src_uri), self.root)

    def sources(self, rendered: Rendered) -> list[Source]:
        """What a page was made from, to pass to `locate`."""
        file = rendered.page.file
        sources = list(rendered.cells or [Source(self.path_of(file), file.content_string)])
        for include in dict.fromkeys(rendered.facts.all("includes")):
            path = shown_path(include, self.root)
            with suppress(ProblemError):
                sources.append(Source(path, read_text(Path(include), path)))
        return sources

    def all_problems(self) -> list[Problem]:
        problems = list(self.problems)
        for rendered in self.pages.values():
            if rendered.facts.problems:
                problems += placed(rendered.facts.problems, self.sources(rendered))
        return problems
