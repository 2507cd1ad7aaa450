import pytest

from tests.notebooks.support import code, configure, display, error, image, markdown, notebook, stream
from tests.support.project import Project

WIDE_TABLE = (
    '<table class="dataframe"><tr>' + "<th>Column</th>" * 30 + "</tr><tr>" + "<td>1</td>" * 30 + "</tr></table>"
)
COLOURS = "".join(f"\x1b[{code}mcolour\x1b[0m " for code in [*range(30, 38), *range(40, 48), *range(90, 98)])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("notebooks"))
    cells = [
        markdown("# Title\n\nText"),
        code("import os  # why\nprint('wide', 1)", stream("wide " * 80 + "\n" + COLOURS), stream("careful", "stderr")),
        code("frame", display({"text/html": WIDE_TABLE})),
        code("plot()", display(image(120, width=1600, height=400)), alt="A grey bar", tags=["hide-input"]),
        code("fail()", error(), tags=["raises-exception"]),
        code("script", display({"application/javascript": "element.append('Ran </script>')"})),
        markdown("## हिन्दी `code`"),
    ]
    project.write("docs/nb.ipynb", notebook(*cells))
    palette = [
        {"media": "(prefers-color-scheme: light)", "scheme": "default"},
        {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
    ]
    configure(project, theme={"name": "material", "font": False, "palette": palette}, include_source=True)
    built = project.build()
    assert built.warnings == []
    return built.site


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [1280, 375])
def test_it_fits_and_is_accessible(site, host, new_tab, axe, scheme, width):
    tab = new_tab(color_scheme=scheme, viewport={"width": width, "height": 1600})
    tab.goto(host(site) + "nb/")
    tab.get_by_text("Code", exact=True).click()
    assert tab.evaluate("document.body.dataset.mdColorScheme") == ("slate" if scheme == "dark" else "default")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert axe(tab, "article") == []
    assert tab.errors == []


def test_a_reader_can_use_it(site, host, new_tab):
    tab = new_tab(viewport={"width": 1280, "height": 500})
    tab.goto(host(site) + "nb/")
    plot = tab.get_by_alt_text("A grey bar")
    plot.scroll_into_view_if_needed()
    assert plot.evaluate("image => image.decode().then(() => image.naturalWidth)") == 1600
    assert tab.get_by_text("Ran </script>").is_visible()
    assert not tab.get_by_text("plot()").is_visible()
    tab.locator(".md-sidebar--secondary").get_by_text("हिन्दी").click()
    assert tab.evaluate("document.querySelector(':target').id") == "हिन्दी-code"
    with tab.expect_download() as download:
        tab.get_by_text("Download this notebook").click()
    assert download.value.path().read_bytes() == (site.parent / "docs/nb.ipynb").read_bytes()
