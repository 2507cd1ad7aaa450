"""The site's public pages, in reading order, with what each says of itself."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mkdocs_concepts.locate import placed
from mkdocs_concepts.pages.digest import Digest, address_key, digest
from mkdocs_concepts.pages.front_matter import FrontMatter
from mkdocs_concepts.problems import Problem

if TYPE_CHECKING:
    from mkdocs.structure import StructureItem

    from mkdocs_concepts.site import Rendered, Site

_Json = TypeVar("_Json")


class Link(NamedTuple):
    title: str
    url: str


class Summary(NamedTuple):
    """What templates know of a page."""

    title: str
    url: str
    kind: str
    minutes: int
    front: FrontMatter


@dataclass(eq=False)
class Article:
    rendered: Rendered
    front: FrontMatter
    digest: Digest
    uri: str
    url: str
    """From the site's root."""
    title: str
    is_in_nav: bool
    requires: list[Article] = field(default_factory=list)
    linked_from: list[Article] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.front.kind or ("notebook" if self.rendered.cells is not None else "")

    @cached_property
    def link(self) -> Link:
        return Link(self.title, self.url)

    @cached_property
    def summary(self) -> Summary:
        return Summary(self.title, self.url, self.kind, self.digest["minutes"], self.front)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.uri)

    @property
    def twin_url(self) -> str:
        return twin_of(self.url)


def twin_of(url: str) -> str:
    """The twin's address or path, given a page's."""
    return f"{url.removesuffix('.html')}.md" if url.endswith(".html") else f"{url}index.md"


def relative_to_docs(path: str, folder: str) -> list[str]:
    """What a path in a page may mean: from the page's folder, or else from the top of docs/."""
    return [posixpath.normpath(posixpath.join(start, path)).lstrip("/") for start in (folder, "")]


def remembered(site: Site, step: str, uri: str, compute: Callable[..., _Json], *inputs: str) -> _Json:
    key = hashlib.sha256("\0".join(inputs).encode(errors="surrogatepass")).hexdigest()
    return site.remember(f"pages.{step}:{uri}", key, lambda: compute(*inputs))


def complain(site: Site, rendered: Rendered, *problems: Problem) -> None:
    """Report what is found after rendering. The page's own facts may be cached, so they are left as they are."""
    if problems:
        site.problems += placed(problems, site.sources(rendered))


def gather(site: Site, nav_items: Sequence[StructureItem], fronts: Mapping[str, FrontMatter]) -> list[Article]:
    in_nav = dict.fromkeys(_uris_in(nav_items))
    root = site.config.site_url or "https://site.invalid/"
    articles = []
    for uri in {**in_nav, **site.pages}:
        rendered = site.pages.get(uri)
        if rendered is None or rendered.facts.is_note or uri not in fronts:
            continue
        page, front = rendered.page, fronts[uri]
        found = remembered(site, "digest", uri, digest, page.content or "", root + page.url)
        title = front.title or found["heading"] or str(page.title)
        articles.append(Article(rendered, front, found, uri, page.url, title, uri in in_nav))
    by_address = {address_key(root + article.url): article for article in articles}
    for article in articles:
        for link in article.digest["links"]:
            if (target := by_address.get(link)) and target is not article:
                target.linked_from.append(article)
    return articles


def _uris_in(items: Sequence[Any]) -> Iterator[str]:
    for item in items:
        if item.is_page:
            yield item.file.src_uri
        yield from _uris_in(item.children or ())
