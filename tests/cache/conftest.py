import jinja2
import markdown
import pytest

from mkdocs_concepts.cache import versions
from tests.cache.support import Work


@pytest.fixture(autouse=True)
def as_a_new_process(monkeypatch):
    monkeypatch.setattr(versions, "_first_seen", {})
    # The default theme prints the time.
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")


@pytest.fixture
def work(monkeypatch):
    """`work(project)` builds with the cache, and says what had to be done afresh."""
    done = Work()
    convert, render = markdown.Markdown.convert, jinja2.Template.render

    def noting_convert(md, source):
        if "relpath" in md.treeprocessors:
            done.rendered.add(md.treeprocessors["relpath"].file.src_uri)
        return convert(md, source)

    def noting_render(template, *arguments, **keywords):
        if arguments and "nav" in arguments[0] and arguments[0]["page"]:
            done.themed.add(arguments[0]["page"].file.src_uri)
        return render(template, *arguments, **keywords)

    monkeypatch.setattr(markdown.Markdown, "convert", noting_convert)
    monkeypatch.setattr(jinja2.Template, "render", noting_render)

    def build(project):
        nonlocal done
        done = result = Work()
        result.build = project.build()
        done = Work()
        return result

    return build
