import json

import pytest

from tests.support.project import Project
from tests.support.servers import folder_server

TOY = {"algorithm": "bpe", "text": "low low low lower lowest newer newer né né भारत भारत", "steps": 12}
TRAINED = {
    "toy": TOY,
    "marked": {**TOY, "end_of_word": "</w>"},
    "spaced": {**TOY, "pattern": "o200k_base"},
    "bytewise": {**TOY, "alphabet": "bytes", "steps": 25},
}


@pytest.fixture(scope="session")
def fence():
    """`fence(text, **options)` is the source of a playground, or of the fence named by `kind`."""

    def source(text, kind="token-playground", **options):
        return f"```{kind}\n---\n{json.dumps({'text': text, **options})}\n---\n```\n\n"

    return source


@pytest.fixture(scope="module")
def publish(tmp_path_factory, request):
    """`publish(source)` builds a Material site whose page play/ holds `source`, and serves it under a sub-path."""

    def build_and_serve(source, **options):
        project = Project(tmp_path_factory.mktemp("playground"))
        project.write("docs/index.md", "# Home\n\n[Onward](play.md)")
        project.write("docs/play.md", f"# Play\n\n{source}[Homeward](index.md)")
        server = folder_server(project.root / "public")
        url = f"{server.__enter__()}sub/path/"
        request.addfinalizer(lambda: server.__exit__(None, None, None))
        theme = {
            "name": "material",
            "font": False,
            "features": ["navigation.instant"],
            "palette": {"scheme": "default"},
        }
        project.configure({"concepts-tokens": {"tokenizers": TRAINED, **options}}, site_url=url, theme=theme)
        assert project.build(site_dir=str(project.root / "public/sub/path")).warnings == []
        return url

    return build_and_serve
