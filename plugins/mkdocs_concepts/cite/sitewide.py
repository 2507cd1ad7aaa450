"""Fills the gaps that a page left for what depends on other pages: "Cited in", bibliographies and downloads."""

from __future__ import annotations

import hashlib
import html
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from markupsafe import Markup

from mkdocs_concepts import templating
from mkdocs_concepts.cite import markup
from mkdocs_concepts.cite.bibtex import publishable_bibtex
from mkdocs_concepts.cite.library import Library

if TYPE_CHECKING:
    from mkdocs_concepts.site import Rendered, Site


class SiteLists:
    def __init__(self, site: Site, library: Library, publish: Callable[[Rendered, str, str], str]) -> None:
        """`publish(page, name, bibtex)` puts a file beside a page, and gives its address from the site's root."""
        self.site, self.library, self.publish = site, library, publish
        self._links: dict[tuple[str, str], tuple[str, str]] = {}

    def fill(self, rendered: Rendered) -> list[str]:
        """Returns the keys that got their anchor on this page only now."""
        subjects = rendered.facts.all("cite.gaps")
        anchored = set(rendered.facts.all("cite.keys"))
        before = set(anchored)

        def filling(gap: re.Match[str]) -> str:
            index = int(gap["index"])
            if index >= len(subjects):
                return gap[0]
            if gap["what"] == "cited-in":
                pages = self._links_to(self._citations.get(subjects[index], ()), rendered)
                return templating.render("cite/cited-in.html", pages=pages)
            if gap["what"] == "download":
                return self._download(rendered, "reading-list", self._bibtex(subjects[index]))
            return self._bibliography(rendered, anchored)

        rendered.page.content = markup.GAP.sub(filling, rendered.page.content or "")
        return sorted(anchored - before)

    @cached_property
    def _citations(self) -> dict[str, list[tuple[Rendered, str]]]:
        """For each key, the public pages that cite it, with the anchor of the first citation on each."""
        citations: dict[str, list[tuple[Rendered, str]]] = {}
        for rendered in self.site.public_pages():
            for key, anchor in rendered.facts.all("cite.cited"):
                citations.setdefault(key, []).append((rendered, anchor))
        return citations

    @cached_property
    def _appearances(self) -> dict[str, list[tuple[Rendered, str]]]:
        """`_citations`, and for a work that stands only in public reading lists, its places in those."""
        listed: dict[str, list[tuple[Rendered, str]]] = {}
        for rendered in self.site.public_pages():
            for key in rendered.facts.all("cite.keys"):
                if key not in self._citations:
                    listed.setdefault(key, []).append((rendered, markup.fragment(key)))
        return self._citations | listed

    def _links_to(self, places: Iterable[tuple[Rendered, str]], here: Rendered) -> list[tuple[str, str]]:
        links = []
        for there, anchor in places:
            if there is not here:
                route = here.page.url, there.page.url
                if route not in self._links:
                    # A title that MkDocs took from a heading is HTML already, and one from front matter is not.
                    self._links[route] = html.unescape(str(there.page.title)), here.link_to(there.page.url or "./")
                title, url = self._links[route]
                links.append((title, f"{url}#{anchor}"))
        return links

    def _bibliography(self, rendered: Rendered, anchored: set[str]) -> Markup:
        drawn, bibtex = self._everything_cited
        entries = [
            (key, key not in anchored, Markup(text), self._links_to(self._appearances[key], rendered))
            for key, text in drawn
        ]
        anchored.update(key for key, _ in drawn)
        download = self._download(rendered, "bibliography", bibtex)
        return templating.render("cite/bibliography.html", entries=entries, download=download)

    @cached_property
    def _everything_cited(self) -> tuple[list[list[str]], str]:
        """Each key with its HTML, in order, and their BibTeX. Decoding them all would slow every rebuild."""
        entries = [self.library[key] for key in sorted(self._appearances) if key in self.library]

        def draw() -> list[list[str]]:
            from mkdocs_concepts.cite.references import alphabetical, reference_to

            references = alphabetical(map(reference_to, entries))
            return [[each.key, str(markup.reference_html(each, each.year)), each.bibtex] for each in references]

        overrides = templating.overrides_fingerprint(self.site.config.theme.custom_dir)
        version = hashlib.sha256("".join([overrides, *(entry.fingerprint for entry in entries)]).encode()).hexdigest()
        rows = self.site.remember("cite.bibliography", version, draw)
        return [row[:2] for row in rows], "\n\n".join(row[2] for row in rows)

    def _bibtex(self, keys: Iterable[str]) -> str:
        return "\n\n".join(publishable_bibtex(self.library[key]) for key in keys if key in self.library)

    def _download(self, rendered: Rendered, name: str, bibtex: str) -> Markup:
        if not bibtex:
            return Markup()
        url = self.publish(rendered, name, f"{bibtex}\n")
        return templating.render("cite/download.html", url=rendered.link_to(url))
