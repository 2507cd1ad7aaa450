"""What the fences and the inline forms share while one page is converted."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markdown import Markdown
from markdown.preprocessors import Preprocessor
from markdown.util import ETX, STX

from mkdocs_concepts.extension import facts_of, is_bare
from mkdocs_concepts.problems import Problem, ProblemError, log

if TYPE_CHECKING:
    from mkdocs_concepts.tokens.page import Page

# Markdown marks its placeholders with two of these, and HTML has a use for none.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
# What pymdownx.critic leaves in place of its markup, even in code, before any other extension sees the page.
_CRITIC_MARK = re.compile(r"[\x01\x02]czjqqkd:\d+[\x03\x04]")


class Drawing(Preprocessor):
    """Runs first, to forget the last page. A page with no figure imports nothing more."""

    def __init__(self, md: Markdown, options: dict[str, Any]) -> None:
        super().__init__(md)
        self._options = options
        self._page: Page | None = None

    def run(self, lines: list[str]) -> list[str]:
        self._page = None
        if self._options["freezing"]:
            facts_of(self.md).depends_on("volatile", "freezing", "")
        return lines

    def draw(self, make: Callable[[Page], str], fragment: str, *, inline: bool = False) -> str:
        """The HTML from `make`, or else its problem, which is recorded and shown in its place."""
        from mkdocs_concepts.templating import render_problem

        fragment, critic_marks = _CRITIC_MARK.subn(STX + ETX, fragment)
        try:
            if critic_marks:
                remedy = "Put the text in double quotes, with \\u007b for each opening brace."
                raise ProblemError("pymdownx.critic has taken part of this text for its own markup.", remedy)
            html = make(self._this_page())
        except Exception as error:
            html = render_problem(self.report(error, fragment), inline=inline)
            facts_of(self.md).needs("tokens/tokens.css")
        return _CONTROL.sub("", str(html).strip())

    def report(self, error: Exception, fragment: str) -> Problem:
        from mkdocs_concepts.tokens.vocabularies import Unavailable

        facts = facts_of(self.md)
        if isinstance(error, ProblemError):
            problem = replace(error.problem, fragment=fragment)
        else:
            log.debug("A token figure failed.", exc_info=error)
            message = f"The figure could not be drawn ({type(error).__name__}: {error})."
            problem = Problem(message, "Run with --verbose to see where, and report it.", fragment=fragment)
            facts.depends_on("volatile", "failure", "")
        facts.add("tokens.unavailable" if isinstance(error, Unavailable) else "tokens.problems", len(facts.problems))
        facts.problems.append(problem)
        return problem

    def _this_page(self) -> Page:
        if self._page is None:
            from mkdocs_concepts.tokens.catalogue import Catalogue
            from mkdocs_concepts.tokens.page import Page

            options = dict(self._options)
            root, freezing = Path(options.pop("root")).absolute(), options.pop("freezing")
            self._page = Page(Catalogue(root, **options), facts_of(self.md), is_bare=is_bare(), freezing=freezing)
        return self._page
