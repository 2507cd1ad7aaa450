import pytest

from tests.support.project import Project


@pytest.fixture(scope="module")
def previews(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("notes"))
    project.write("docs/index.md", "# Home")
    project.write("docs/raw/long.md", f"# {'Unbroken' * 12}\n\n{'भारत' * 90}")
    project.write(
        "docs/raw/plan.md",
        "---\ndescription: What is next.\nauthor: A. Writer\ndate: 2026-01-02\ntags: [one, two]\n---\n# Plan\n\nText",
    )
    material = {"name": "material", "font": False, "features": ["navigation.instant"]}
    themes = {
        "light": material,
        "slate": {**material, "palette": {"scheme": "slate"}},
        "plain": {"name": "mkdocs", "highlightjs": False},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONCEPTS_PREVIEW", "1")
        for name, theme in themes.items():
            project.configure("concepts-notes", theme=theme, site_url=f"http://127.0.0.1/{name}/")
            project.build(site_dir=str(project.root / "sites" / name))
    return project.root / "sites"


@pytest.mark.parametrize("look", ["light", "slate", "plain"])
def test_the_board_and_the_banner_fit_a_phone_and_pass_axe(previews, look, host, new_tab, axe):
    address = host(previews)
    tab = new_tab(viewport={"width": 375, "height": 700})
    for path, selector in [("raw/", ".concepts-board"), ("raw/plan/", ".concepts-note-header")]:
        tab.goto(f"{address}{look}/{path}")
        assert tab.locator(".concepts-note-badge").is_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        assert axe(tab, selector) == []


def test_noindex_follows_the_page_under_instant_navigation(previews, host, new_tab):
    tab = new_tab()
    tab.goto(f"{host(previews)}light/")
    for link, title, robots in [("Raw notes", "Raw notes", 1), ("Plan", "Plan", 1), ("Home", "Home", 0)]:
        tab.locator(".md-main").get_by_role("link", name=link, exact=True).click()
        tab.get_by_role("heading", level=1, name=title).wait_for()
        tab.wait_for_load_state()
        assert tab.locator('meta[name="robots"]').count() == robots
    assert tab.errors == []
