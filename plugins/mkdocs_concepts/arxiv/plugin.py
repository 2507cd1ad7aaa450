"""concepts-arxiv: checks the identifiers that a site shows against arXiv, and shows each one's status."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.plugins import event_priority

from mkdocs_concepts import assets, network
from mkdocs_concepts.arxiv import shown
from mkdocs_concepts.arxiv.api import HURRIED, Api, api_address
from mkdocs_concepts.arxiv.background import Background
from mkdocs_concepts.arxiv.checking import check
from mkdocs_concepts.arxiv.claims import Claim
from mkdocs_concepts.arxiv.labels import Labeller
from mkdocs_concepts.arxiv.lock import DEFAULT_PATH, Lock
from mkdocs_concepts.arxiv.prose import read_prose
from mkdocs_concepts.arxiv.rebuilds import judge_all
from mkdocs_concepts.arxiv.verdicts import Verdict, judge
from mkdocs_concepts.cite.library import DEFAULT_PATTERN
from mkdocs_concepts.cite.plugin import CitePlugin
from mkdocs_concepts.plugin import ConceptsPlugin
from mkdocs_concepts.problems import ProblemError
from mkdocs_concepts.site import root_of

if TYPE_CHECKING:
    from jinja2 import Environment
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.livereload import LiveReloadServer
    from mkdocs.structure.files import Files
    from mkdocs.structure.pages import Page

    from mkdocs_concepts.site import Site

NAME = "concepts-arxiv"


class ArxivConfig(Config):
    lock = option.Type(str, default=DEFAULT_PATH)


class ArxivPlugin(ConceptsPlugin[ArxivConfig]):
    def __init__(self) -> None:
        self._background = Background()

    def configure(self, site: Site) -> None:
        api_address()  # A wrong setting stops the build now, and not only once there is something to ask.
        site.add_extension("mkdocs_concepts.arxiv.extension")
        site.add_assets(assets.of_feature("arxiv"))
        site.watched.add(site.root / self.config.lock)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        """A lock inside docs/ is not published, since it also names the papers in raw notes."""
        lock, docs = (self.site.root / self.config.lock).resolve(), Path(config.docs_dir).resolve()
        if lock.is_relative_to(docs) and (file := files.get_file_from_path(lock.relative_to(docs).as_posix())):
            files.remove(file)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Read a page that did not go through Markdown, as with mkdocs-jupyter alone."""
        rendered = self.site.pages.get(page.file.src_uri)
        if rendered is None or rendered.facts.all(shown.WAS_READ):
            return html
        return shown.record(read_prose(html), rendered.facts)

    # After concepts-cite has filled in its lists, and before concepts-pages copies the pages to their twins.
    @event_priority(40)
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        site, cite = self.site, _cite_plugin(config)
        library = cite.library if cite else {}
        pages = list(site.pages.values() if site.shows_notes else site.public_pages())
        prose = shown.Prose(site, pages)
        verdicts = self._settle([*shown.entry_claims(shown.shown_entries(pages, library)), *prose.claims])
        for claim, verdict in verdicts.items():
            site.problems += prose.placed(claim, verdict.problems)
        labeller = Labeller(verdicts, library)
        for rendered in pages:
            if rendered.page.content:
                rendered.page.content = labeller.label(rendered.page.content, rendered.facts)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> None:
        self._background.start(server.observer.is_alive)

    def _settle(self, claims: list[Claim]) -> dict[Claim, Verdict]:
        open_lock = partial(Lock, self.site.root, self.config.lock)
        try:
            lock = open_lock()
            verdicts = judge_all(claims, lock, self.site.remember)
            unsettled = [claim for claim, verdict in verdicts.items() if verdict.wanted]
            if self.command != "serve":
                outcome = check(unsettled, lock, Api(HURRIED))
                self.site.problems += outcome.run_problems
                if outcome.has_news:  # An answer for one claim may bear on another, as a withdrawal does.
                    return {claim: outcome.verdicts.get(claim) or judge(claim, lock) for claim in claims}
            elif not network.is_offline():
                self._background.request(unsettled, open_lock)
        except ProblemError as error:
            self.site.problems.append(error.problem)
            return {claim: judge(claim, None) for claim in claims}
        return verdicts


def lock_of(config: MkDocsConfig) -> Lock:
    """A site's lock, whether or not it lists this plugin. A damaged one raises `ProblemError`."""
    plugin = config.plugins.get(NAME)
    return Lock(root_of(config), plugin.config.lock if isinstance(plugin, ArxivPlugin) else DEFAULT_PATH)


def bib_patterns(config: MkDocsConfig) -> list[str]:
    cite = _cite_plugin(config)
    return cite.patterns if cite else [DEFAULT_PATTERN]


def _cite_plugin(config: MkDocsConfig) -> CitePlugin | None:
    return next((plugin for plugin in config.plugins.values() if isinstance(plugin, CitePlugin)), None)
