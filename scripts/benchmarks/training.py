"""How long training takes, what a stepper weighs, and how fast a playground answers. Prints a Markdown table.

The playground's rows need Chromium. With CONCEPTS_VOCAB_DIR set, they include o200k_base.
"""

from __future__ import annotations

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from pathlib import Path
from typing import Any

from mkdocs_concepts.tokens.training.definition import trained_tokenizer

UDHR = Path(__file__).parents[2] / "corpora/udhr"
MEGABYTE = 1_000_000
KEYSTROKES = 30

Row = tuple[str, str]

# From the change of text to the end of the first frame that shows its tokens.
EDIT = """async ([text, at]) => {
  const input = document.querySelector("concepts-playground textarea");
  const result = input.parentNode.querySelector("[data-tokenizer]");
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await frame();
  let longest = 0, last = performance.now();
  const pulse = setInterval(() => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]));
  const start = performance.now();
  const ready = new Promise((resolve) => {
    const observer = new MutationObserver(() => result.dataset.state === "ready" && resolve(observer.disconnect()));
    observer.observe(result, { attributes: true });
  });
  // As a browser does it: the page may take an insertion over.
  input.setSelectionRange(at ?? 0, at ?? input.value.length);
  if (input.dispatchEvent(new InputEvent("beforeinput", { data: text, cancelable: true }))) {
    input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  await ready;
  await frame();
  clearInterval(pulse);
  return [performance.now() - start, Math.max(longest, performance.now() - last)];
}"""


def corpus(language: str, size: int) -> str:
    """Made-up words in a language's letters, with Zipf's frequencies, so that there are many distinct ones."""
    rng, source = random.Random(0), "".join((UDHR / f"{language}.txt").read_text("utf-8").split())

    def fragment() -> str:
        start = rng.randrange(len(source))
        return source[start : start + rng.randint(1, 4)]

    words = [fragment() + fragment() + fragment() for _ in range(size // 10)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    text = ("" if language == "zh" else " ").join(rng.choices(words, cum_weights=weights, k=size // 3))
    return text.encode()[:size].decode(errors="ignore")


def training_rows() -> Iterator[Row]:
    english = corpus("en", MEGABYTE)
    cases: list[tuple[str, str, dict[str, Any]]] = [
        ("1,000 BPE merges, 1 MB of spaced words", english, {}),
        ("1,000 BPE merges, 10 MB of spaced words", corpus("en", 10 * MEGABYTE), {}),
        ("1,000 BPE merges over bytes, 1 MB of Chinese", corpus("zh", MEGABYTE), {"alphabet": "bytes"}),
        ("1,000 BPE merges, 1 MB in one word", "".join(random.Random(0).choices("acgt", k=MEGABYTE)), {}),
        ("1,000 WordPiece merges, 1 MB of spaced words", english, {"algorithm": "wordpiece"}),
    ]
    cases = [(name, text, {"algorithm": "bpe", "steps": 1000, **options}) for name, text, options in cases]
    cases.append(
        ("Unigram of 1,000 pieces, 1 MB of spaced words", english, {"algorithm": "unigram", "vocab_size": 1000})
    )
    for name, text, options in cases:
        start = time.process_time()
        trained_tokenizer({**options, "text": text}, str)
        yield name, f"{time.process_time() - start:.2f} s of CPU"


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def playground_rows(root: Path, chromium: str) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    names = ["gpt2", *(["o200k_base"] if os.environ.get("CONCEPTS_VOCAB_DIR") else [])]
    (root / "docs").mkdir()
    for name in names:
        (root / f"docs/{name}.md").write_text(f"```token-playground\n---\nwith: {name}\n---\nText\n```\n")
    header = "alphabet: bytes\nsteps: 50\nsamples: Everyone has the right to rest and leisure."
    (root / "docs/index.md").write_text(
        f"```token-training\n---\n{header}\n---\n{corpus('en', 100_000)}\n```\n", "utf-8"
    )
    (root / "mkdocs.yml").write_text("site_name: B\ntheme: {name: material, font: false}\nplugins: [concepts-tokens]\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=root, check=True, capture_output=True)
    page = (root / "site/index.html").read_bytes()
    yield "A 50-step figure's HTML", f"{(page.index(b'</figure>') - page.index(b'<figure')) / 1000:.1f} KB"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=str(root / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        for name in names:
            tab.goto(f"http://127.0.0.1:{server.server_port}/{name}/")
            yield f"{name}: first use, on loopback", f"{tab.evaluate(EDIT, ['a', None])[0]:.0f} ms"
            for language in ("en", "hi"):
                text = ((UDHR / f"{language}.txt").read_bytes() * 2)[:10_000].decode(errors="ignore").replace("\n", " ")
                tab.evaluate(EDIT, [text, None])
                waits = [tab.evaluate(EDIT, ["x", len(text) // 2 + at])[0] for at in range(KEYSTROKES)]
                result = f"{statistics.median(waits):.0f} ms (median), {max(waits):.0f} ms (worst)"
                yield f"{name}: a keystroke amid 10 KB ({language})", result
            for kind, text in (("words", corpus("en", MEGABYTE)), ("one word", "ab" * (MEGABYTE // 2))):
                total, longest = tab.evaluate(EDIT, [text, None])
                yield f"{name}: 1 MB of {kind}", f"{total:.0f} ms, never blocked for over {longest:.0f} ms"
        server.shutdown()


def main() -> None:
    print("| Case | Result |\n|---|---|")
    for name, result in training_rows():
        print(f"| {name} | {result} |", flush=True)
    if chromium := shutil.which("chromium") or shutil.which("chromium-browser"):
        with tempfile.TemporaryDirectory() as folder:
            for name, result in playground_rows(Path(folder), chromium):
                print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
