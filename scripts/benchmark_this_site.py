"""Times a copy of this project's own site, with every plugin on. Prints a Markdown table."""

from __future__ import annotations

import random
import shutil
import signal
import sys
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median

from benchmarks.site_processes import build, serving

ROOT = Path(__file__).parent.parent
PAGES = ("course/languages", "concepts/tokens", "papers/measuring-tokenisers", "reading-list")
REPEATS = 5


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    mkdocs = Path(sys.executable).with_name("mkdocs")
    print(f"| Case | Seconds, the median of {REPEATS} |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*cache", ".git", ".venv"))
        cold, warm = [], []
        for _ in range(REPEATS):
            shutil.rmtree(root / ".cache", ignore_errors=True)
            cold.append(build(mkdocs, root))
            warm.append(build(mkdocs, root))
        print(f"| Cold build | {median(cold):.2f} |\n| Rebuild | {median(warm):.2f} |")
        with serving(mkdocs, root) as server:
            server.wait_for("</html>", "/")
            for page in PAGES:
                seconds = []
                for _ in range(REPEATS):
                    server.wait_until_idle()
                    time.sleep(random.uniform(0, 0.5))
                    word, start = uuid.uuid4().hex, time.perf_counter()
                    with (root / f"docs/{page}.md").open("a") as source:
                        source.write(f"\n{word}\n")
                    server.wait_for(word, f"/{page}/")
                    seconds.append(time.perf_counter() - start)
                print(f"| Save to page, {page} | {median(seconds):.2f} ({seconds[0]:.2f} the first time) |", flush=True)


if __name__ == "__main__":
    main()
