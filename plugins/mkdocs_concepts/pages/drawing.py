"""Under `serve` every page is furnished again at each save, and nearly all come out as they were."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mkdocs_concepts import templating

if TYPE_CHECKING:
    from mkdocs_concepts.pages.articles import Article


class Drawing:
    """Renders a page's template only when it or its context, which must be plain values, has changed."""

    def __init__(self) -> None:
        self._last: dict[tuple[str, str], tuple[object, str]] = {}

    def render(self, template: str, article: Article, /, **context: Any) -> str:
        context["page"] = article.summary
        # An edited override is loaded as a new template.
        inputs = (templating.environment.get_template(template), context)
        last = self._last.get((template, article.uri))
        if last is None or last[0] != inputs:
            html = str(templating.render(template, link_to=article.rendered.link_to, **context))
            last = self._last[template, article.uri] = inputs, html
        return last[1]
