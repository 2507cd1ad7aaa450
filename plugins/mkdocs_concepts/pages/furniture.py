"""Draws what stands around a page's text, and the blocks that list other pages."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_concepts import templating
from mkdocs_concepts.byline import long_date
from mkdocs_concepts.pages.articles import Article, complain
from mkdocs_concepts.pages.concept_map import ConceptMap, lay_out
from mkdocs_concepts.pages.courses import Courses
from mkdocs_concepts.pages.digest import title_span
from mkdocs_concepts.pages.drawing import Drawing
from mkdocs_concepts.pages.gaps import GAP, GAPS
from mkdocs_concepts.problems import ProblemError

if TYPE_CHECKING:
    from mkdocs_concepts.site import Rendered, Site


class Furniture:
    def __init__(
        self, site: Site, articles: Sequence[Article], drawing: Drawing, *, layers: Sequence[str], has_twins: bool
    ) -> None:
        self._site, self._articles, self._layers, self._has_twins = site, articles, layers, has_twins
        self._drawing = drawing
        self.courses = Courses(articles)

    def draw(self, *, is_whole_site: bool) -> None:
        by_uri = {article.uri: article for article in self._articles}
        for uri, rendered in self._site.pages.items():
            if rendered.facts.all(GAPS):
                self._fill_gaps(rendered, by_uri.get(uri), is_whole_site)
        for article in self._articles:
            for needed in article.requires:
                needed.linked_from.append(article)
        for article in self._articles:
            if article.front.has_furniture:
                self._surround(article)

    @cached_property
    def _map(self) -> ConceptMap:
        return lay_out(self._articles, self._layers)

    def _fill_gaps(self, rendered: Rendered, article: Article | None, is_whole_site: bool) -> None:
        def fill(gap: re.Match[str]) -> str:
            block, argument = rendered.facts.all(GAPS)[int(gap[1])]
            if block == "concept-map":
                return templating.render("pages/map.html", map=self._map, link_to=rendered.link_to)
            try:
                courses = self.courses.listed_by(article, posixpath.dirname(rendered.page.file.src_uri), argument)
            except ProblemError as error:
                if is_whole_site:
                    fragment = f"/// course\x02\x03{argument}" if argument else "/// course"
                    complain(self._site, rendered, replace(error.problem, fragment=fragment, focus=argument))
                return templating.render_problem(error.problem)
            return templating.render("pages/course.html", courses=courses, link_to=rendered.link_to)

        rendered.page.content = GAP.sub(fill, rendered.page.content or "")

    def _surround(self, article: Article) -> None:
        page, front = article.rendered.page, article.front
        content = page.content or ""
        start, end = title_span(content) or (0, 0)
        lesson = self.courses.lesson(article)
        header = self._drawing.render(
            "pages/header.html",
            article,
            lesson=lesson,
            heading=content[start:end],
            description="" if front.description == self._site.config.site_description else front.description,
            date=long_date(front.date) if front.date else "",
            requires=[needed.link for needed in article.requires],
        )
        footer = self._drawing.render(
            "pages/footer.html",
            article,
            lesson=lesson,
            linked_from=[other.link for other in dict.fromkeys(article.linked_from)],
            twin=posixpath.basename(article.twin_url) if self._has_twins else "",
        )
        page.content = f"{content[:start]}{header}\n{content[end:]}\n{footer}"
