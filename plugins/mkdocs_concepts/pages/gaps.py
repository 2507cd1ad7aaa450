"""Where a block waits for what other pages say."""

import re

GAPS = "pages.gaps"
"""The fact that lists a page's gaps, each as [block, argument]."""

GAP = re.compile(r"<!--concepts-pages (\d+)-->")


def gap(index: int) -> str:
    return f"<!--concepts-pages {index}-->"
