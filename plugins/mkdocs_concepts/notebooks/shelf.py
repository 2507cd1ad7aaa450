"""Gives each notebook's document, doing again only the work that an edit has undone."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_concepts.facts import file_fingerprint, is_private
from mkdocs_concepts.locate import locate
from mkdocs_concepts.notebooks.document import Document, compose, declared_inputs, unreadable
from mkdocs_concepts.notebooks.inputs import Inputs
from mkdocs_concepts.notebooks.kernel import Kernel
from mkdocs_concepts.notebooks.options import Look, Options
from mkdocs_concepts.notebooks.reading import Notebook, read_notebook
from mkdocs_concepts.notebooks.runs import Job, Run, Runs, errors_in
from mkdocs_concepts.problems import Problem, ProblemError

if TYPE_CHECKING:
    from mkdocs_concepts.site import Site


@dataclass
class Opened:
    """A notebook in one build."""

    document: Document
    notebook: Notebook | None = None
    """As its file has it, or None when that cannot be read."""
    problems: list[Problem] = field(default_factory=list)
    """Those of executing it."""
    inputs: list[Path] = field(default_factory=list)
    fresh_run: Run | None = None
    """A run in this very build, which may have changed the docs folder."""


@dataclass
class _Entry:
    fingerprint: str
    notebook: Notebook
    declared: list[str]
    composed: tuple[Look, Run | None, Document] | None = None

    def document(self, look: Look, run: Run | None) -> Document:
        if not self.composed or self.composed[0] != look or self.composed[1] is not run:
            self.composed = look, run, compose(run.applied_to(self.notebook) if run else self.notebook, look)
        return self.composed[2]


class Shelf:
    """It lasts through the rebuilds of `mkdocs serve`."""

    def __init__(self) -> None:
        self._entries: dict[Path, _Entry] = {}
        self._runs = Runs()

    def open(self, path: Path, shown_as: str, site: Site, options: Options, *, src_uri: str, timeout: int) -> Opened:
        """With `allow_errors: false`, an error in an executed cell raises `ProblemError`, except under `serve`."""
        fingerprint = file_fingerprint(str(path))
        if (entry := self._entries.get(path)) is None or entry.fingerprint != fingerprint:
            try:
                notebook = read_notebook(path, shown_as)
            except ProblemError as error:
                return Opened(unreadable(error.problem))
            entry = self._entries[path] = _Entry(fingerprint, notebook, declared_inputs(notebook))
        notebook = entry.notebook
        code = "\n".join(cell.text for cell in notebook.cells if cell.kind == "code")
        if not options.executes(str(path)) or not code.strip():
            return Opened(entry.document(options.look, None), notebook)

        inputs = Inputs(site.root, path.parent, (*entry.declared, *options.data_files(src_uri)), code)
        kernel = Kernel(options.kernel or notebook.kernel, options.allows_errors, timeout)
        job = Job(notebook, inputs, kernel, Path(site.config.docs_dir), options.runs_folder, options.keeps_runs)
        run = self._runs.known(job)
        # concepts-notes withholds a page that is made from a note, but could not withhold the files that it wrote.
        would_leak = any(must_stay_private(path, site) for path in inputs.files())
        must_run = run is None and site.command != "survey" and not would_leak
        if must_run:
            run = self._runs.execute(job)
        if run and not options.allows_errors and site.command not in {"serve", "survey"}:
            for problem in [run.problem] if run.problem else errors_in(run.applied_to(notebook)):
                raise ProblemError(problem.message, problem.remedy, place=problem.place)
        patterns = (pattern for name in inputs.declared for pattern in inputs.patterns(name))
        site.watched.update(pattern for pattern in patterns if not pattern.is_relative_to(job.docs))
        problems = [run.problem] if run and run.problem else []
        problems += [_missing(name, notebook) for name in inputs.missing() if name in entry.declared]
        return Opened(entry.document(options.look, run), notebook, problems, inputs.files(), run if must_run else None)


def must_stay_private(path: Path, site: Site) -> bool:
    test = is_private.get()
    return bool(test and not site.shows_notes and test(os.path.normpath(path)))


def _missing(name: str, notebook: Notebook) -> Problem:
    place = locate(name, [cell.source for cell in notebook.cells])[0]
    return Problem(f"The input '{name}' does not exist.", "Give its path from the folder of mkdocs.yml.", place)
