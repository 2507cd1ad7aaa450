"""Looks for secret words in a built site. Every secret in these tests starts with "canary"."""

import gzip
import json
import re

PLAIN_THEME = {"name": "mkdocs", "highlightjs": False}
DRAFT = "---\ndraft: true\n---\n"


def leaks(build, pattern=r"canary\w*"):
    """Each secret in a file's name or bytes, with the file."""
    assert not build.aborted, build.warnings
    names = [path.relative_to(build.site).as_posix() for path in build.site.rglob("*")]
    found = {(word, name) for name in names for word in re.findall(pattern, name.lower())}
    for name, content in build.files().items():
        text = (gzip.decompress(content) if name.endswith(".gz") else content).lower()
        found |= {(word.decode(), name) for word in re.findall(pattern.encode(), text)}
    return sorted(found)


def places(build):
    """The `path:line` of each warning."""
    return sorted(warning.partition(": ")[0] for warning in build.warnings)


def notebook(*cells, **metadata):
    """A notebook from (kind, source) pairs."""
    code = {"outputs": [], "execution_count": None}
    return json.dumps(
        {
            "nbformat": 4,
            "nbformat_minor": 5,
            "metadata": {"language_info": {"name": "python"}, **metadata},
            "cells": [
                {"id": f"c{n}", "cell_type": kind, "metadata": {}, "source": source, **(code if kind == "code" else {})}
                for n, (kind, source) in enumerate(cells)
            ],
        }
    )
