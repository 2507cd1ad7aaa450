"""The files that go with a notebook's page: its images, its source and its data. Each goes only if the page does."""

from __future__ import annotations

import html
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urljoin, urlsplit

from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions
from mkdocs.utils import markdown_extensions

from mkdocs_concepts.files import shown_path
from mkdocs_concepts.notebooks.download import download_of
from mkdocs_concepts.notebooks.runs import files_ever_made
from mkdocs_concepts.notebooks.shelf import must_stay_private
from mkdocs_concepts.problems import Place, Problem

if TYPE_CHECKING:
    from mkdocs_concepts.notebooks.options import Options
    from mkdocs_concepts.notebooks.shelf import Opened
    from mkdocs_concepts.site import Rendered, Site

_LINK = re.compile(r"""(?:href|src)=["']([^"'<>]+?\.py)["'#?]""", re.IGNORECASE)


def picture_path(notebook: File, name: str) -> str:
    """Within the site."""
    return f"{posixpath.splitext(notebook.src_uri)[0]}_files/{name}"


def source_name(notebook: File) -> str:
    """mkdocs-jupyter puts the source beside the page, and themes link to it there."""
    return posixpath.basename(notebook.src_uri)


def add_files_of(rendered: Rendered, opened: Opened, options: Options, site: Site, files: Files) -> None:
    file, content, document = rendered.page.file, rendered.page.content or "", opened.document
    used = set(re.findall(r"_files/(\w+\.\w+)", content)) if document.pictures else set()
    for name in sorted(used & document.pictures.keys()):
        _add(files, site, picture_path(file, name), document.pictures[name].content)
    # concepts-notes empties a page that was made from a note, and then the rest must not go either.
    if any(must_stay_private(path, site) for path in opened.inputs):
        return
    folder = posixpath.dirname(file.dest_uri)
    if options.includes_source and opened.notebook and document.sources:
        download = download_of(opened.notebook, Path(file.abs_src_path or ""), options.look)
        _add(files, site, posixpath.join(folder, source_name(file)), download)
    for name in options.data_files(file.src_uri):
        path = site.root / name
        if not path.is_file():
            message = f"mkdocs-jupyter's `data_files` names '{name}' for this notebook, and there is no such file."
            remedy = "Give its path from the folder of mkdocs.yml."
            site.problems.append(Problem(message, remedy, Place(site.path_of(file))))
        elif not must_stay_private(path, site):
            within = posixpath.normpath(name)
            _add(files, site, posixpath.join(folder, path.name if within.startswith(("/", "../")) else within), path)


def remove_helpers(site: Site, files: Files) -> None:
    """MkDocs copies all that is in the docs folder, but a script is for the notebooks unless a page links to it."""
    own = (file for file in files if file.src_dir == site.config.docs_dir and file.inclusion.is_included())
    helpers = [f for f in own if f.src_uri.lower().endswith((".py", ".pyc")) and not f.is_documentation_page()]
    if not helpers:
        return
    base = urlsplit(site.config.site_url or "/").path
    linked = set()
    for page in (rendered.page for rendered in site.pages.values() if ".py" in (rendered.page.content or "")):
        for address in _LINK.findall(page.content or ""):
            on_this_host = html.unescape(address).replace(site.config.site_url or base, base, 1)
            with suppress(ValueError):  # concepts links reports it.
                linked.add(unquote(urljoin(base + page.url, on_this_host)))
    for file in helpers:
        if unquote(base + quote(file.dest_uri)) not in linked:
            files.remove(file)


def remove_files_made_by_notes(site: Site, options: Options, files: Files) -> None:
    """A private notebook that ran under `serve` may have left plots and data among the public files."""
    notes = [] if site.shows_notes else site.notes
    shown = (shown_path(Path(site.config.docs_dir, uri), site.root) for uri in notes)
    for uri in {made for notebook in shown for made in files_ever_made(options.runs_folder, notebook)}:
        file, name = files.get_file_from_path(uri), quote(posixpath.basename(uri))
        is_used = any(name in (rendered.page.content or "") for rendered in site.public_pages())
        if file and not file.is_documentation_page() and not is_used:
            files.remove(file)


def follow_run(made: list[str], site: Site, files: Files) -> None:
    """So that a plot which a cell saved is there in this build, and not only in the next."""
    config = site.config
    for file in list(files):
        is_own = file.src_dir == config.docs_dir and not file.is_documentation_page()
        if is_own and file.abs_src_path and not Path(file.abs_src_path).exists():
            files.remove(file)
    for uri in made:
        file = File(uri, config.docs_dir, config.site_dir, config.use_directory_urls)
        is_page = file.is_documentation_page() or uri.lower().endswith(".ipynb")
        if not is_page and uri not in files.src_uris and not must_stay_private(Path(config.docs_dir, uri), site):
            set_exclusions([file], config)
            files.append(file)


def _add(files: Files, site: Site, uri: str, content: bytes | Path) -> None:
    # The notebook itself may have this name among the files, and MkDocs would take a Jupytext source for a page.
    name = f"{uri}.copy" if uri.lower().endswith((".ipynb", ".py", *markdown_extensions)) else uri
    if name in files.src_uris:
        return
    if isinstance(content, bytes):
        file = File.generated(site.config, name, content=content, inclusion=InclusionLevel.INCLUDED)
    else:
        file = File.generated(site.config, name, abs_src_path=str(content), inclusion=InclusionLevel.INCLUDED)
    file.dest_uri = uri
    files.append(file)
