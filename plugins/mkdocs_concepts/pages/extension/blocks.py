"""The blocks between lines of ///."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from pymdownx.blocks import BlocksExtension
from pymdownx.blocks.block import Block
from pymdownx.blocks.caption import CaptionExtension

from mkdocs_concepts import templating
from mkdocs_concepts.extension import facts_of
from mkdocs_concepts.pages.extension.page import raw_block, report, settings_of
from mkdocs_concepts.pages.gaps import GAPS, gap
from mkdocs_concepts.problems import Problem


def register(md: Markdown) -> None:
    manager = BlocksExtension().register_block_mgr(md)
    if not {"caption", "figure-caption", "table-caption"} & set(manager.blocks):
        CaptionExtension(link_text=True).extendMarkdown(md)
    for block in (_Like, _Breaks, _WhereItBreaks, _Examples, _Abstract, _Steps, _Course, _ConceptMap):
        # A block of the same name that the author has configured keeps its meaning.
        if block.NAME not in manager.blocks:
            manager.register(block, {})
    # Before footnotes (50) and inline syntax (20).
    md.treeprocessors.register(_AbstractFromFrontMatter(md), "concepts-abstract", 55)


def _titled(md: Markdown, style: str, title: str | None = None) -> Element:
    classes = "concepts-abstract" if style == "abstract" else f"concepts-callout concepts-callout--{style}"
    element = Element("div", {"class": classes})
    label = SubElement(element, "p", {"class": "concepts-label"})
    label.text = templating.render(
        "pages/label.html", block=style, title=title, as_of=settings_of(md)["as_of"]
    ).unescape()
    return element


class _Callout(Block):  # type: ignore[misc]
    ARGUMENT = None
    STYLE = ""

    def on_create(self, parent: Element) -> Element:
        parent.append(element := _titled(self.md, self.STYLE, self.argument))
        return element


class _Like(_Callout):
    NAME = STYLE = "like"


class _Breaks(_Callout):
    NAME = STYLE = "breaks"


class _WhereItBreaks(_Breaks):
    NAME = "where-it-breaks"


class _Abstract(_Callout):
    NAME = STYLE = "abstract"


class _Examples(_Callout):
    NAME = STYLE = "examples"

    def on_create(self, parent: Element) -> Element:
        if not settings_of(self.md)["as_of"]:
            problem = Problem("These examples have no date.", "Add one to the front matter, as in `as_of: 2026-11`.")
            report(self.md, problem, "/// examples")
        return super().on_create(parent)


class _Steps(Block):  # type: ignore[misc]
    NAME = "steps"

    def on_create(self, parent: Element) -> Element:
        return SubElement(parent, "div", {"class": "concepts-steps"})

    def on_end(self, block: Element) -> None:
        steps = [child for child in block if child.tag in {"ol", "ul"}]
        for each in steps:
            each.tag = "ol"
        if not steps:
            report(self.md, Problem("The steps are not a list.", "Start each with a number, as in `1.`"), "/// steps")


class _ListOfPages(Block):  # type: ignore[misc]
    def on_create(self, parent: Element) -> Element:
        facts = facts_of(self.md)
        element = SubElement(parent, "div", {"class": f"concepts-{self.NAME}"})
        element.append(raw_block(self.md, gap(len(facts.all(GAPS)))))
        facts.add(GAPS, [self.NAME, self.argument or ""])
        return element


class _Course(_ListOfPages):
    NAME = "course"
    ARGUMENT = None


class _ConceptMap(_ListOfPages):
    NAME = "concept-map"


class _AbstractFromFrontMatter(Treeprocessor):
    def run(self, root: Element) -> None:
        if text := settings_of(self.md)["abstract"]:
            abstract = _titled(self.md, "abstract")
            self.md.parser.parseChunk(abstract, text)
            root.insert(int(len(root) > 0 and root[0].tag == "h1"), abstract)
