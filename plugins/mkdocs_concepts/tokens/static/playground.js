import { baseOf, classesOf, counted, drawLine, linesOf } from "./playground-row.js";

const LONGEST_TEXT = 5_000_000;
const LONGEST_LINK = 100_000;
const LONGEST_BLOCK = 300;
const SILENCE_MS = 20_000;
const downloads = new Map();
let worker, workerFailure;

function ask(message) {
  if (!worker) {
    worker = new Worker(new URL("playground-bpe.js", import.meta.url), { type: "module" });
    workerFailure = new Promise((resolve) => (worker.onerror = resolve)).then(() => {
      worker = null;
      downloads.clear();
      throw Error("its script did not load");
    });
  }
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => (port1.close(), data.error ? reject(Error(data.error)) : resolve(data));
    workerFailure.catch(port1.onmessageerror = reject);
    worker.postMessage(message, [port2]);
  });
}

async function download({ file, size }, bars) {
  const stop = new AbortController();
  const watch = () => setTimeout(() => stop.abort(Error("the server stopped answering")), SILENCE_MS);
  let timer = watch();
  try {
    const response = await fetch(new URL(`vocabularies/${file}`, import.meta.url), { signal: stop.signal });
    if (!response.ok) throw Error(`the server answered ${response.status}`);
    const chunks = [];
    let received = 0;
    for (let reader = response.body.getReader(), chunk; (chunk = (await reader.read()).value); ) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(chunk);
      received += chunk.length;
      for (const bar of bars) bar.value = received / size;
    }
    await ask({ file, content: new Blob(chunks), text: "" });
  } catch (error) {
    downloads.delete(file);
    throw error.name === "TypeError" ? Error("the connection failed") : error;
  } finally {
    clearTimeout(timer);
  }
}

// A long line is drawn in blocks, so that an edit redraws one and the browser lays out only those in view.
// Where a block ends depends on the tokens there, and so not on edits before it.
function* blocksOf(line) {
  const base = baseOf(line);
  let start = 0;
  for (let end = 1; end <= line.length; end++) {
    const size = end - start;
    const isBreak = size > LONGEST_BLOCK / 3 && /[.!?。।]$/.test(line[end - 1].text);
    if (end === line.length || (line.length > LONGEST_BLOCK && (isBreak || size === LONGEST_BLOCK))) {
      yield [line.slice(start, end), base];
      start = end;
    }
  }
}

// One tokeniser's part of the figure.
class Result {
  drawn = [];

  constructor(element, vocabulary, playground) {
    Object.assign(this, { element, vocabulary, playground });
    this.part("retry").onclick = () => (playground.input.focus(), this.update());
  }

  part = (name) => this.element.querySelector(`[data-part=${name}]`);

  // Keystrokes that come while it is at work are answered together.
  async update() {
    this.isStale = true;
    if (this.isBusy) return;
    this.isBusy = true;
    const { input, settings: { special, limit } } = this.playground;
    const { file } = this.vocabulary;
    try {
      await this.load();
      while (this.isStale) {
        this.isStale = false;
        if (input.value.length > LONGEST_TEXT) throw Error(`the text has over ${counted(LONGEST_TEXT, "character")}`);
        const text = input.value.toWellFormed();
        this.element.dataset.state = "working";
        await this.draw(text, await ask({ file, text, special, limit }));
      }
      this.element.dataset.state = "ready";
    } catch (error) {
      this.part("reason").textContent = error.message;
      this.element.dataset.state = "failed";
    }
    this.isBusy = false;
  }

  async load() {
    const { file } = this.vocabulary;
    if (!downloads.has(file)) {
      const bars = new Set();
      downloads.set(file, { bars, done: download(this.vocabulary, bars) });
    }
    const { bars, done } = downloads.get(file);
    bars.add(this.part("progress"));
    this.element.dataset.state = "loading";
    await done.finally(() => bars.clear());
  }

  async draw(whole, { tokens, count, size, unknown, isRespaced }) {
    const { ids, bytes } = this.playground.shown;
    const spare = Map.groupBy(this.drawn, (block) => block.key);
    const blocks = [];
    let pause = performance.now() + 30;
    for (const line of linesOf(whole.slice(0, (tokens.at(-1)?.end ?? 0) + 1), tokens)) {
      for (const [clusters, base] of blocksOf(line)) {
        const own = clusters.flatMap((cluster) => cluster.tokens);
        const key = [ids, bytes, base, own.map((token) => token.id), clusters.map((cluster) => cluster.text)].join();
        const element = spare.get(key)?.shift()?.element ?? drawLine(clusters, { ids, bytes }, base);
        blocks.push({ key, element, own, at: clusters[0].at });
        if (performance.now() > pause) {
          await new Promise((resolve) => setTimeout(resolve));
          pause = performance.now() + 30;
        }
      }
    }
    const row = this.element.querySelector(".concepts-row");
    const kept = new Set(blocks.map((block) => block.element));
    for (const child of [...row.children]) if (!kept.has(child)) child.remove();
    let next = row.firstChild;
    for (const { element, own } of blocks) {
      if (element === next) next = next.nextSibling;
      else row.insertBefore(element, next);
      element.querySelectorAll(".concepts-token").forEach((chip, index) => {
        const classes = classesOf(own[index]);
        if (chip.className !== classes) chip.className = classes;
      });
    }
    this.drawn = blocks;
    row.classList.toggle("concepts-playground-long", tokens.length > LONGEST_BLOCK);
    const loss = unknown ? counted(unknown, "unknown token") : isRespaced ? "spacing is changed" : "";
    const texts = {
      count: count.toLocaleString("en"),
      unit: count === 1 ? "token" : "tokens",
      ratio: count ? (Math.round((100 * size) / count) / 100).toFixed(2) : "–",
      loss: loss && `Lossy: ${loss}.`,
      rest: count > tokens.length ? `The first ${counted(tokens.length, "token")} are drawn.` : "",
    };
    for (const name in texts) this.part(name).textContent = texts[name];
    this.playground.part("size").textContent = counted(size, "byte");
    this.followCaret(whole);
  }

  followCaret(text) {
    const { selectionEnd } = this.playground.input;
    const block = this.drawn.findLast(({ at }) => at <= selectionEnd);
    const view = this.part("view");
    if (!block || text.length > this.playground.settings.limit) return;
    const caret = new TextEncoder().encode(text.slice(0, selectionEnd)).length;
    const index = Math.max(0, block.own.findLastIndex(({ start }) => start < caret));
    const chip = block.element.querySelectorAll(".concepts-token")[index].getBoundingClientRect();
    const { top, bottom } = view.getBoundingClientRect();
    view.scrollTop += Math.max(0, chip.bottom + 4 - bottom) || Math.min(0, chip.top - 4 - top);
  }
}

customElements.define("concepts-playground", class extends HTMLElement {
  part = (name) => this.querySelector(`[data-part=${name}]`);

  connectedCallback() {
    if (!this.input) this.start();
    addEventListener("hashchange", this.readLink);
    this.readLink();
  }

  disconnectedCallback() {
    removeEventListener("hashchange", this.readLink);
  }

  start() {
    this.settings = JSON.parse(this.dataset.settings);
    this.input = this.querySelector("textarea");
    this.input.value = this.settings.text;
    this.input.readOnly = false;
    this.results = Array.from(
      this.querySelectorAll(".concepts-playground-result"),
      (element, index) => new Result(element, this.settings.vocabularies[index], this),
    );
    this.oninput = () => this.update();
    this.input.addEventListener("focus", () => this.update(), { once: true });
    this.part("copy").onclick = () => this.copyLink();
  }

  get shown() {
    return { ids: this.part("ids").checked, bytes: this.part("bytes").checked };
  }

  get prefix() {
    const index = [...document.querySelectorAll(this.localName)].indexOf(this);
    return `#playground${index ? `-${index + 1}` : ""}=`;
  }

  update() {
    this.part("said").textContent = "";
    for (const result of this.results) result.update();
  }

  readLink = () => {
    if (!location.hash.startsWith(this.prefix)) return;
    // Unlike decodeURIComponent, this reads what it can of a link that was cut short.
    this.input.value = new URLSearchParams(`=${location.hash.slice(this.prefix.length)}`).get("");
    for (let fold = this; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    this.scrollIntoView({ block: "center" });
    this.update();
  };

  async copyLink() {
    const said = this.part("said");
    // Chat programs leave a final sign out of a link.
    const text = encodeURIComponent(this.input.value.toWellFormed());
    const link = new URL(this.prefix + text.replace(/[.!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`), location);
    if (link.href.length > LONGEST_LINK) return (said.textContent = "Too long for a link");
    try {
      await navigator.clipboard.writeText(link);
      said.textContent = "Copied";
    } catch {
      history.replaceState(history.state, "", link);
      said.textContent = "The link is in the address bar";
    }
  }
});
