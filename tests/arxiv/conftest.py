import pytest

from tests.support.arxiv import arxiv as arxiv


@pytest.fixture
def site(project):
    project.configure("concepts-cite", "concepts-arxiv", theme={"name": "mkdocs"})
    return project
