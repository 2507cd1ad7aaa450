import json

import pytest
from click.testing import CliRunner

from mkdocs_concepts.cli.main import concepts


@pytest.fixture
def check(project, monkeypatch):
    """Run `concepts links --json` in the project. Returns the exit status and the results by address."""
    monkeypatch.chdir(project.root)

    def run(*arguments, env=None):
        result = CliRunner().invoke(concepts, ["links", "--json", *arguments], env=env, catch_exceptions=False)
        assert result.stdout, result.stderr
        return result.exit_code, {found["url"]: found for found in json.loads(result.stdout)["results"]}

    return run
