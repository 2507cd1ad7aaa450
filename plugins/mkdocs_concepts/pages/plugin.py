"""concepts-pages: concepts, lessons and papers, with maths, metadata, Markdown twins and better search."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_concepts import assets, templating
from mkdocs_concepts.pages import maths, prerequisites, search, twins
from mkdocs_concepts.pages.articles import Article, complain, gather, relative_to_docs, remembered, twin_of
from mkdocs_concepts.pages.drawing import Drawing
from mkdocs_concepts.pages.front_matter import SETTINGS, FrontMatter, read_front_matter, why_unread
from mkdocs_concepts.pages.furniture import Furniture
from mkdocs_concepts.pages.licences import WEB_ADDRESS
from mkdocs_concepts.pages.metadata import Publisher, head_context
from mkdocs_concepts.plugin import ConceptsPlugin
from mkdocs_concepts.problems import Problem, ProblemError

if TYPE_CHECKING:
    from jinja2 import Environment
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.nav import Navigation
    from mkdocs.structure.pages import Page

    from mkdocs_concepts.site import Site

_INDEX = "llms.txt"
_CAPTIONS = "pymdownx.blocks.caption"


class PagesConfig(Config):
    authors = option.Optional(option.Type((str, list)))
    license = option.Optional(option.Type((str, dict)))
    layers = option.ListOfItems(option.Type(str), default=[])
    maths = option.Type(bool, default=True)
    macros = option.DictOfItems(option.Type(str), default={})
    twins = option.Type(bool, default=True)


class PagesPlugin(ConceptsPlugin[PagesConfig]):
    _defaults: FrontMatter
    _fronts: dict[str, FrontMatter]
    _nav: Navigation
    _index: File | None
    _articles: dict[str, Article]
    _images: dict[str, str]
    _furniture: Furniture
    _publisher: Publisher
    _is_whole_site: bool
    _has_twins: bool

    def __init__(self) -> None:
        self._drawing = Drawing()

    def configure(self, site: Site) -> None:
        given = read_front_matter({"authors": self.config.authors, "license": self.config.license}, FrontMatter())
        if given.problems:
            raise ProblemError(f"In the options of concepts-pages: {given.problems[0].text}")
        self._defaults = FrontMatter(authors=given.authors, licence=given.licence)
        self._fronts, self._index = {}, None
        # A twin would publish in the clear what that plugin locks.
        self._has_twins = self.config.twins and "encryptcontent" not in site.config.plugins
        if self.config.macros:
            maths.converter(self.config.macros)
        extensions = site.config.markdown_extensions
        if _CAPTIONS in extensions and "link_text" not in site.config.mdx_configs.get(_CAPTIONS, {}):
            site.add_extension(_CAPTIONS, link_text=True)
        site.add_extension("attr_list")
        site.add_extension(
            "mkdocs_concepts.pages.extension",
            maths=self.config.maths and "pymdownx.arithmatex" not in extensions,
            macros=dict(self.config.macros),
            twins=self._has_twins,
        )
        site.add_assets(assets.of_feature("pages"))
        site.fingerprints[SETTINGS] = lambda uri: json.dumps(self._fronts.get(uri, self._defaults).settings)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        # MkDocs' own search. Material's has a worker of its own, which keeps every letter.
        if lunr := files.get_file_from_path("search/lunr.js"):
            lunr.content_string += str(templating.render("pages/trimmer.js"))
        # llms.txt is there from the start, so that pages can link to it.
        if self._has_twins and files.get_file_from_path(_INDEX) is None:
            self._index = File.generated(config, _INDEX, content="", inclusion=InclusionLevel.INCLUDED)
            files.append(self._index)

    # After the plugins that rebuild the navigation.
    @event_priority(-200)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._nav = nav

    # After the plugins that add to the front matter.
    @event_priority(-100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        uri = page.file.src_uri
        if (rendered := self.site.pages.get(uri)) is None:
            return
        front = self._fronts[uri] = read_front_matter(page.meta, self._defaults)
        rendered.facts.add(SETTINGS, front.settings)
        rendered.facts.depends_on(SETTINGS, uri, self.site.fingerprints[SETTINGS](uri))
        complain(self.site, rendered, *front.problems)
        # concepts-notes has reported a note's.
        if not page.meta and not rendered.facts.is_note and markdown.lstrip().startswith("---"):
            problem = why_unread(page.file.content_string, self.site.path_of(page.file))
            self.site.problems += [problem] if problem else []

    # After the other features have filled in their parts.
    @event_priority(0)
    def _draw_furniture(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        site = self.site
        self._is_whole_site = not self.dirty or all(file.src_uri in site.pages for file in files.documentation_pages())
        self._publisher = Publisher(
            name=config.site_name,
            url=config.site_url or "",
            description=config.site_description or "",
            language=str(config.theme.get("language") or config.theme.locale).replace("_", "-"),
            has_twins=self._has_twins,
        )
        articles = gather(site, self._nav.items, self._fronts)
        self._articles = {article.uri: article for article in articles}
        self._images = {article.uri: self._image_of(article, files) for article in articles if article.front.image}
        prerequisites.resolve(site, articles, is_whole_site=self._is_whole_site)
        self._furniture = Furniture(site, articles, self._drawing, layers=self.config.layers, has_twins=self._has_twins)
        self._furniture.draw(is_whole_site=self._is_whole_site)
        for rendered in site.pages.values():
            # MkDocs validates links against the ids that it saw in the Markdown, and those in MathML were not there.
            if (labels := rendered.facts.all(maths.LABELS)) and rendered.page.present_anchor_ids is not None:
                rendered.page.present_anchor_ids = {*rendered.page.present_anchor_ids, *dict(labels)}

    # When the pages' HTML is final.
    @event_priority(-50)
    def _derive(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._has_twins:
            self._publish_twins(files)
        for plugin in config.plugins.values():
            index = getattr(plugin, "search_index", None)
            if index is not None and hasattr(index, "add_entry_from_context"):
                search.improve(index)

    on_env = CombinedEvent(_draw_furniture, _derive)

    # After Material's social plugin (50), whose tags are then left to stand, and before minifiers.
    @event_priority(40)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        article = self._articles.get(page.file.src_uri)
        end = output.find("</head>")
        if article is None or end < 0:
            return output
        lesson, image = self._furniture.courses.lesson(article), self._images.get(article.uri, "")
        context = head_context(article, lesson, self._publisher, image)
        tags = self._drawing.render("pages/head.html", article, has_open_graph='"og:title"' in output[:end], **context)
        return f"{output[:end]}{tags}\n{output[end:]}"

    def _image_of(self, article: Article, files: Files) -> str:
        image = article.front.image
        if WEB_ADDRESS.fullmatch(image):
            return image
        for path in relative_to_docs(image, article.folder):
            if (file := files.get_file_from_path(path)) and file.inclusion.is_included():
                return self._publisher.address(file.url)
        problem = Problem(f"The image '{image}' is not published.", "Give its path from this page.", fragment=image)
        complain(self.site, article.rendered, problem)
        return ""

    def _publish_twins(self, files: Files) -> None:
        config, publisher = self.site.config, self._publisher
        for uri, article in self._articles.items():
            page = article.rendered.page
            body = remembered(
                self.site, "twin", uri, twins.as_markdown, page.content or "", publisher.address(page.url)
            )
            # MkDocs would take a file whose source ends in .md for a page.
            text = twins.twin(article, publisher, body)
            file = File.generated(config, f"{uri}.twin", content=text, inclusion=InclusionLevel.INCLUDED)
            file.dest_uri = twin_of(page.file.dest_uri)
            files.append(file)
        if self._index is None:
            return
        if self._is_whole_site or not Path(self._index.abs_dest_path).exists():
            self._index.content_string = twins.index(list(self._articles.values()), publisher)
        else:
            files.remove(self._index)
