"""After every edit, of every kind, the cached site is the site that a clean build makes."""

import os
import re
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from tests.cache.edits import EditedSite
from tests.cache.support import assert_as_uncached, differing, plugins_but_the_cache
from tests.support.project import Build

# CACHE_TEST_SEEDS=50 searches further.
SEEDS = range(int(os.environ.get("CACHE_TEST_SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_build(project, work, theme, seed):
    site = EditedSite(project, f"{theme}{seed}", theme)
    first = work(project)
    assert first.notices == []
    assert_as_uncached(project, first.build)
    spared = 0
    for kind in site.every_kind():
        site.edit(kind)
        done = work(project)
        spared += len(done.rendered) < len(first.rendered) / 2
        assert_as_uncached(project, done.build)
    assert spared >= 5
    assert work(project).rendered == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_serve(project, tmp_path, seed):
    site = EditedSite(project, seed, "material")
    (scratch := tmp_path / "scratch").mkdir()
    with project.serve(env={"TMPDIR": str(scratch)}) as server:
        [served] = scratch.glob("mkdocs_*")
        for kind in ["text", *site.every_kind()]:
            site.edit(kind)
            expected = _served_without_cache(project, server.url, tmp_path / "uncached")
            try:
                server.wait_until(lambda: _is_between_builds(server) and _files(served) == expected)  # noqa: B023
            except AssertionError:
                assert (kind, differing(_files(served), expected)) == (kind, [])
                raise
        assert "Traceback" not in server.log


def _is_between_builds(server):
    return re.findall("Detected file|Reloading browsers", server.log)[-1:] != ["Detected file"]


def _files(folder):
    try:
        return Build(Path(folder), [], aborted=False).files()
    except OSError:  # A rebuild is under way.
        return {}


def _served_without_cache(project, url, folder):
    MkDocsConfig.plugins.plugin_cache.clear()
    config = load_config(str(project.root / "mkdocs.yml"), plugins=plugins_but_the_cache(project), site_dir=str(folder))
    config.site_url = url
    config.plugins.on_startup(command="serve", dirty=False)
    build(config, serve_url=url)
    config.plugins.on_shutdown()
    return _files(folder)
