"""Files outside the notes' folder: withheld when only notes use them, and published otherwise."""

from tests.notes.leaks import DRAFT, PLAIN_THEME, leaks, notebook

USES_IN_A_NOTE = {
    "img/canary1.png": "![x](../img/canary1.png)",
    "img/canary2.png": "![x][r]\n\n[r]: ../img/canary2.png 'Title'",
    "img/canary3.png": '<img srcset="../../img/canary3.png 2x">',
    "img/canary4.png": "![x](https://example.org/img/canary4.png?v=2#dark)",
    "img/Canary5.PNG": "![x](/img/canary5.png)",
    "my files/canary (6).png": "![x](<../my files/canary (6).png>)",
    "my files/canary é.png": "![x](../my%20files/canary%20%C3%A9.png)",
    "img/canary_8.png": "![x](../img/canary\\_8.png)",
    "data/canary9.csv": '```python\nread_csv(Path("..") / "data" / "canary9.csv")\n```',
    "data/canary10.txt": "```tokens\n---\nfile: docs/data/canary10.txt\n---\n```",
    "data/canary11": "[x](../data/canary11)",
    "data/canary12.tar.gz": "See ../data/canary12.tar.gz.",
    "demo/canary13.html": '<iframe src="../../demo/canary13.html"></iframe>',
    "data/canary14.txt": '--8<-- "docs/data/canary14.txt:1:2"',
}


def test_what_only_notes_use_is_withheld(project, monkeypatch):
    monkeypatch.chdir(project.root)
    project.configure("concepts-notes", theme=PLAIN_THEME, markdown_extensions=["pymdownx.snippets"])
    project.write("docs/index.md", "# Home")
    for path in USES_IN_A_NOTE:
        project.write(f"docs/{path}", "bytes")
    project.write("docs/raw/plan.md", "\n\n".join([*USES_IN_A_NOTE.values(), '--8<-- "parts/a.md"']))
    project.write("docs/demo/canary13.html", '<link href="canary.css"><a href="../raw/plan/">Back</a>')
    project.write("docs/demo/canary.css", "a { background: url(canary.png) }")
    project.write("parts/a.md", "![x](../img/canary-included.png)")
    project.write("docs/idea.md", "---\ndraft: true\nimage: img/canary-cover.png\n---\n")
    project.write("docs/raw/book.ipynb", notebook(("code", 'open("../data/canary-भारत.txt")')))
    for path in ("demo/canary.png", "img/canary-included.png", "img/canary-cover.png", "data/canary-भारत.txt"):
        project.write(f"docs/{path}", "bytes")
    project.write("docs/raw/run.ipynb", notebook(inputs=["docs/runs/*.csv", "../samples/"]))
    project.write("docs/runs/canary.csv", "1")
    project.write("docs/samples/deep/canary.txt", "1")
    project.write("docs/idea.pdf", "canary, an export")
    project.write("docs/library.bib", "@misc{a, annote={canary}}")
    build = project.build(strict=True)
    assert leaks(build) == []
    assert any(info.startswith("Left out as private") and "data/canary10.txt" in info for info in build.infos)


def test_what_anything_public_uses_is_published(project, monkeypatch):
    monkeypatch.chdir(project.root)
    shared = [
        *("img/page.png", "img/raw-html.png", "img/absolute.png", "img/cover.png", "img/style.png", "img/logo.png"),
        *("img/override.png", "img/static.png", "img/chained.png", "my files/a (1).png", "data/fetched.json"),
        *("data/included.txt", "data/in-nav.pdf", "cite-us.bib", "extra.css", "extra.js", "demo.html", "framed.html"),
        *("CNAME", "robots.txt", "assets/images/favicon.png"),
    ]
    for path in [*shared, "unused.pdf"]:
        project.write(f"docs/{path}", "bytes")
    project.write("docs/raw/plan.md", "\n".join(f"[x](<../{path}>)" for path in shared))
    project.write(
        "docs/guide/page.md",
        "---\nimage: img/cover.png\n---\n![x](../img/page.png) ![x](<../my files/a (1).png>) [x](../cite-us.bib)\n"
        '<img src="../../img/raw-html.png"> ![x](https://example.org/img/absolute.png) [x](../demo.html)\n\n'
        '--8<-- "docs/data/included.txt"',
    )
    project.write("docs/extra.css", "a { background: url('img/style.png') }")
    project.write("docs/extra.js", "fetch(`${base}/data/fetched.json`)")
    project.write("docs/unlinked.html", "<img src=img/static.png>")
    project.write("docs/demo.html", '<iframe src="framed.html"></iframe>')
    project.write("docs/framed.html", '<img src="img/chained.png">')
    project.write(
        "overrides/main.html",
        '{% extends "base.html" %}{% block announce %}{{ "img/override.png" | url }}{% endblock %}',
    )
    project.configure(
        "concepts-notes",
        theme={"name": "material", "font": False, "logo": "img/logo.png", "custom_dir": "overrides"},
        extra_css=["extra.css"],
        extra_javascript=[{"path": "extra.js", "defer": True}],
        markdown_extensions=["pymdownx.snippets"],
        nav=["guide/page.md", {"Slides": "data/in-nav.pdf"}],
    )
    assert {*shared, "unused.pdf"} - project.build(strict=True).files().keys() == set()


def test_a_public_page_must_use_the_very_file(project):
    project.configure("concepts-notes", theme=PLAIN_THEME)
    project.write("docs/fig.png", "canary")
    project.write("docs/data.csv", "canary")
    project.write("docs/commented.png", "canary")
    for path in ("a/fig.png", "a/my-fig.png", "b/own.png", "raw/own.png"):
        project.write(f"docs/{path}", "bytes")
    project.write("docs/idea.md", DRAFT + "![x](fig.png) [x](data.csv) ![x](commented.png)")
    project.write("docs/raw/plan.md", "![x](own.png)")
    project.write(
        "docs/a/index.md",
        "![](fig.png) ![](my-fig.png) ![](https://example.com/fig.png) `../data.csv` <!-- ![x](../commented.png) -->",
    )
    build = project.build(strict=True)
    assert leaks(build) == []
    assert {"a/fig.png", "a/my-fig.png", "b/own.png"} <= build.files().keys()


def test_the_data_files_of_mkdocs_jupyter(project, monkeypatch):
    monkeypatch.chdir(project.root)
    data_files = {
        "book.ipynb": ["docs/raw/canary.csv", "docs/both.csv"],
        "raw/b.ipynb": ["docs/canary.csv", "docs/both.csv"],
    }
    jupyter = {"mkdocs-jupyter": {"include_source": True, "data_files": data_files}}
    project.configure(jupyter, "concepts-notes", theme=PLAIN_THEME)
    for path in ("raw/canary.csv", "canary.csv", "both.csv"):
        project.write(f"docs/{path}", "1")
    project.write("docs/book.ipynb", notebook(("code", "1")))
    project.write("docs/raw/b.ipynb", notebook(("code", "canary")))
    build = project.build()
    assert leaks(build) == []
    assert {"both.csv", "book/book.ipynb"} <= build.files().keys()
    [warning] = build.warnings
    assert warning.startswith("mkdocs.yml:") and "docs/raw/canary.csv" in warning
