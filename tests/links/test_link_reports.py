"""Where a report says that a link comes from, and how it is printed."""

import nbformat
import pytest


@pytest.fixture
def site(project):
    project.configure(
        site_url="https://example.org/sub/",
        extra_css=["lost.css"],
        markdown_extensions=[{"pymdownx.snippets": {"base_path": [str(project.root)]}}],
    )
    project.write("docs/bpe.md", "# BPE\n\n## Merges\n")
    project.write(
        "docs/index.md",
        "---\ntitle: Home\n---\n\n`[a](bpe.md#missing)` and [fine](bpe.md#merges)\n\n[a](bpe.md#missing)\n\n"
        '<img src="gone.png?a=1&amp;b=2">\n\n--8<-- "part.md"\n\n[b][ref]\n\n[ref]: nowhere.md\n',
    )
    project.write("part.md", "Text.\n\n[c](#absent)\n")
    project.write("docs/course/one.md", "# One\n\n[a](../bpe.md#missing)\n")
    project.write("docs/own.css", "a {}\nb { background: url(none.png) }")
    return project


def test_each_link_is_traced_to_the_line_to_edit(site, check):
    status, results = check()
    assert status == 1
    line = (site.root / "mkdocs.yml").read_text().splitlines().index("- lost.css") + 1
    assert {url: result["where"] for url, result in results.items()} == {
        "bpe/#missing": ["docs/course/one.md:3", "docs/index.md:7"],
        "gone.png?a=1&b=2": ["docs/index.md:9"],
        "#absent": ["part.md:3"],
        "nowhere.md": ["docs/index.md:15"],
        "none.png": ["docs/own.css:2"],
        "lost.css": [f"mkdocs.yml:{line}"],
    }


def test_an_address_with_a_backslash_escape_is_found_on_its_own_line(project, check):
    project.configure(theme={"name": "mkdocs"})
    project.write("docs/index.md", "[a](a.md)\n\n[b](a\\_b.md)")
    assert check()[1]["a_b.md"]["where"] == ["docs/index.md:3"]


def test_a_link_in_a_notebook_names_its_cell(project):
    project.configure("mkdocs-jupyter", "concepts-notebooks", theme={"name": "mkdocs"})
    cells = [nbformat.v4.new_markdown_cell(text) for text in ("# N", "Text.\n\n[a](gone.md)")]
    project.write("docs/index.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    assert "docs/index.ipynb:3: cell 2: gone.md" in project.run("concepts", "links").stdout


def test_a_link_of_the_theme_is_listed_once(project, check):
    project.configure(theme={"name": "mkdocs", "custom_dir": "theme"})
    project.write("theme/main.html", '<p>\n<a href="{{ "legal/" | url }}">Legal</a>{{ page.content }}')
    project.write("docs/index.md", "# Home")
    for number in range(29):
        project.write(f"docs/p{number}.md", "# Page")
    [result] = check()[1].values()
    assert (result["files"], result["where"]) == (30, ["site/index.html:2"])


@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_a_sound_site_passes_from_another_folder(project, tmp_path, theme):
    project.configure("search", theme={"name": theme}, site_url="https://example.org/sub/")
    project.write("docs/index.md", "# Home\n\n[b](b.md#b)")
    project.write("docs/b.md", "# B\n\n[out](https://example.com/)")
    result = project.run("concepts", "links", "-f", project.root / "mkdocs.yml", cwd=tmp_path)
    assert result.returncode == 0, result.stdout
    assert "on 3 pages: none broken" in result.stdout


def test_a_page_that_mkdocs_cannot_read_is_named_without_a_traceback(project):
    project.configure()
    project.write("docs/index.md", "[a](http://[oops)")
    result = project.run("concepts", "links")
    assert (result.returncode, "index.md" in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_github_gets_annotations_and_a_summary(project, tmp_path):
    project.write("site/index.html", '<a href="<b>%0A.png">x</a>')
    summary = tmp_path / "summary.md"
    result = project.run(
        "concepts", "links", "site", env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    )
    assert "::error file=site/index.html,line=1::<b>%250A.png: The site has no <b>\\n.png." in result.stderr
    assert "&lt;b&gt;%0A.png" in summary.read_text()
    assert result.stdout.startswith("Broken\n  site/index.html:1: <b>%0A.png")


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        (None, [], "There is no mkdocs.yml"),
        (None, ["site", "-f", "other.yml"], "There is no other.yml"),
        (None, ["docs"], "There are no pages in docs"),
        ("site_name: [", ["site"], "mkdocs.yml:1:"),
        ("site_name: S\nextra:\n  links: [a]", ["site"], "mkdocs.yml:3: extra.links.ignore"),
    ],
)
def test_wrong_use_is_explained(project, config, arguments, message):
    project.write("site/index.html", "")
    if config:
        project.write("mkdocs.yml", config)
    result = project.run("concepts", "links", *arguments)
    assert (result.returncode, message in result.stderr, "Traceback" in result.stderr) == (2, True, False)
