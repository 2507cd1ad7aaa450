"""A small site that uses every plugin, and seeded edits to each kind of thing that it is made from."""

import json
import random

PLUGINS = [
    *("search", "concepts-notes", "concepts-cite", "concepts-arxiv", "concepts-tokens", "concepts-pages"),
    *("mkdocs-jupyter", "concepts-notebooks", "concepts-cache"),
]
FEATURES = [
    *("navigation.prune", "navigation.tabs", "navigation.sections", "navigation.indexes", "navigation.expand"),
    *("navigation.footer", "navigation.path", "toc.integrate"),
]
NAMES = ["a", "b", "guide/index", "guide/c", "guide/d", "guide/deep/e", "other/f", "other/g", "raw/n"]
KEYS = ["one", "two", "three", "four"]
KINDS = [
    *("text", "title", "front_matter", "rename", "delete", "create", "entry", "include", "corpus", "config"),
    *("to_note", "from_note", "picture", "template", "notebook"),
]


class EditedSite:
    def __init__(self, project, seed, theme, plugins=PLUGINS):
        self.project, self.rng, self.theme = project, random.Random(seed), theme
        self.plugins = self.rng.sample(plugins, len(plugins))
        self.docs = project.root / "docs"
        project.write("docs/index.md", "# Home\n\n/// bibliography\n///\n")
        for name in NAMES[:-3] + NAMES[-1:]:
            project.write(f"docs/{name}.md", self._page())
        for kind in ("entry", "include", "corpus", "template", "notebook", "config"):
            self.edit(kind)

    def edit(self, kind):
        getattr(self, f"_{kind}")()

    def every_kind(self):
        return self.rng.sample(KINDS, len(KINDS))

    def _word(self):
        return self.rng.choice(["straw", "berry", "Vulić", "भारत", "a&b"]) + str(self.rng.randrange(1000))

    def _any_page(self):
        return self.rng.choice(sorted(path for path in self.docs.rglob("*.md") if path != self.docs / "index.md"))

    def _free_path(self):
        path = self.docs / f"{self.rng.choice([n for n in NAMES if not (self.docs / f'{n}.md').exists()])}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _block(self):
        rng = self.rng
        up = rng.choice(["", "../"])
        return rng.choice(
            [
                f"{self._word()} [@{rng.choice(KEYS)}] and @{rng.choice(KEYS)}.",
                f"[There]({up}{rng.choice(NAMES)}.md{rng.choice(['', '#part', '#gone'])}) ![A picture]({up}p.svg)",
                f"## {self._word()} {{#part}}\n\nSee arXiv:1508.07909, and $x_{rng.randrange(9)}$.",
                f"`{self._word()}`{{count expect={rng.randrange(2, 5)}}}",
                f'<p data-search-boost="2">{self._word()}</p>',
            ]
        )

    def _page(self):
        shared = ['--8<-- "parts/shared.md"', "```tokens\n---\nfile: corpora/text.txt\n---\n```"]
        return "\n\n".join([f"# {self._word()}", *(self._block() for _ in range(4)), self.rng.choice(shared)]) + "\n"

    def _body(self, page):
        return page.read_text("utf-8").removeprefix("---\n").split("\n---\n# ", 1)[-1].removeprefix("# ")

    def _text(self):
        page = self._any_page()
        page.write_text(f"{page.read_text('utf-8')}\n{self._block()}\n", "utf-8")

    def _title(self):
        page = self._any_page()
        page.write_text(page.read_text("utf-8").replace("# ", f"# {self._word()} ", 1), "utf-8")

    def _set_front_matter(self, page, text):
        page.write_text(f"---\n{text}\n---\n# {self._body(page)}", "utf-8")

    def _front_matter(self):
        choices = [
            "status: new",
            "title: Set",
            "kind: lesson\ndate: 2024-02-20",
            "search: {exclude: true}",
            "tags: [x]",
        ]
        self._set_front_matter(self._any_page(), self.rng.choice(choices))

    def _to_note(self):
        self._set_front_matter(self._any_page(), "draft: true")

    def _from_note(self):
        drafts = [page for page in sorted(self.docs.rglob("*.md")) if "draft: true" in page.read_text("utf-8")]
        self._set_front_matter(drafts[0] if drafts else self._any_page(), "draft: false")

    def _rename(self):
        self._any_page().rename(self._free_path())

    def _delete(self):
        self._any_page().unlink()

    def _create(self):
        self._free_path().write_text(self._page(), "utf-8")

    def _entry(self):
        entries = (
            f"@misc{{{key}, author = {{Pop, Ana}}, title = {{Title {self.rng.randrange(2)}}}, year = 2020}}\n"
            for key in self.rng.sample(KEYS, 3)
        )
        self.project.write("bib/references.bib", "".join(entries))

    def _include(self):
        self.project.write("parts/shared.md", f"{self._word()}\n\n{self._block()}\n")

    def _corpus(self):
        self.project.write("corpora/text.txt", self._word())

    def _picture(self):
        picture = self.docs / "p.svg"
        picture.unlink() if picture.exists() else picture.write_text("<svg/>")

    def _template(self):
        footer = f"{{% block footer %}}{self._word()} {{{{ super() }}}}{{% endblock %}}"
        self.project.write("overrides/main.html", '{% extends "base.html" %}' + footer)

    def _notebook(self):
        output = {"output_type": "stream", "name": "stdout", "text": self._word()}
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": f"# Notebook\n\n{self._block()}"},
            {"cell_type": "code", "metadata": {}, "source": "print()", "execution_count": 1, "outputs": [output]},
        ]
        self.project.write(
            "docs/run.ipynb", json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
        )

    def _config(self):
        rng = self.rng
        cite = {"concepts-cite": {"style": rng.choice(["author-year", "numeric"])}}
        snippets = {"pymdownx.snippets": {"base_path": str(self.project.root)}}
        self.project.configure(
            *(cite if plugin == "concepts-cite" else plugin for plugin in self.plugins),
            theme={"name": self.theme, "font": False, "custom_dir": "overrides", "features": rng.sample(FEATURES, 3)},
            markdown_extensions=["attr_list", snippets, {"toc": {"permalink": rng.random() < 0.5}}],
            use_directory_urls=rng.random() < 0.7,
            validation={"anchors": "warn"},
            copyright=self._word(),
        )
