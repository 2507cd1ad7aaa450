"""Turns `arXiv:…` in prose into a link, and records each identifier that a page shows."""

from __future__ import annotations

from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor

from mkdocs_concepts.arxiv.prose import read_prose
from mkdocs_concepts.arxiv.shown import WAS_READ, record
from mkdocs_concepts.extension import facts_of, is_whole_page, record_facts


class ArxivExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        record_facts(md)
        # After raw HTML is back in the page, since it can hold links too.
        md.postprocessors.register(_Identifiers(md), "concepts-arxiv", 0)


def makeExtension(**options: Any) -> ArxivExtension:
    return ArxivExtension(**options)


class _Identifiers(Postprocessor):
    md: Markdown

    def run(self, text: str) -> str:
        if not is_whole_page(self.md):
            return text
        facts = facts_of(self.md)
        facts.add(WAS_READ, True)
        return record(read_prose(text), facts)
