import pytest

from tests.support.arxiv import BPE, bib_entry


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_labels_are_legible_and_fit_a_phone(project, arxiv, host, new_tab, axe, scheme):
    arxiv.add(*BPE, comment="Withdrawn by the authors")
    theme = {"name": "material", "font": False, "palette": {"scheme": scheme}}
    project.configure("concepts-cite", "concepts-arxiv", theme=theme)
    project.write("bib/references.bib", bib_entry("a") + bib_entry("b", author="Jane Doe") + bib_entry("c", eprint=""))
    project.write(
        "docs/index.md",
        "# Papers\n\nAt https://export.arxiv.org/html/1508.07909v1#Section_with_a_very_long_name and arXiv:1508.1.\n\n"
        "/// reading-list\n- @a\n- @b\n- @c\n///\n",
    )
    tab = new_tab(viewport={"width": 375, "height": 700})
    tab.goto(host(project.build().site))
    assert tab.locator(".concepts-arxiv:visible").all_inner_texts() == ["found", "malformed", "verified", "mismatch"]
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert axe(tab, "article") == []
