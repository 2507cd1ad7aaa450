"""The Markdown syntax of token figures. It works with the plugin or without."""

from __future__ import annotations

from typing import Any

from markdown import Extension, Markdown

from mkdocs_concepts.extension import record_facts
from mkdocs_concepts.tokens.extension import blocks, spans
from mkdocs_concepts.tokens.extension.drawing import Drawing


class TokensExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {
            "default": ["gpt2", "The tokeniser of a figure that names none"],
            "lock": ["tokens.lock", "The file of frozen results"],
            "vocab_dir": ["vocab", "The folder of .tiktoken files"],
            "tokenizers": [{}, "Further tokenisers, by name"],
            "root": [".", "The folder that paths start from"],
            "freezing": [False, "Set by `concepts freeze`, to record results"],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        record_facts(md)
        drawing = Drawing(md, self.getConfigs())
        md.preprocessors.register(drawing, "concepts-tokens", 999)
        blocks.register(md, drawing)
        spans.register(md, drawing)


def makeExtension(**options: Any) -> TokensExtension:
    return TokensExtension(**options)
