import { ask, load } from "./playground-loading.js";
import { counted, drawLines } from "./playground-row.js";

const LONGEST_TEXT = 5_000_000;
const LONGEST_IN_BOX = 30_000;
const LONGEST_LINK = 100_000;
const MOST_LINES = 2000;
const BLOCK = 40;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

// A long text is drawn in blocks, so that an edit redraws one and the browser lays out only those in view.
// A block ends with a line or a sentence if it can, so that an edit does not move the ends of later ones.
function endsBlock(data, at, size) {
  if (data[at - 1] === 10) return true;
  if (size < BLOCK) return false;
  if (/[.!?。।။]$/.test(decoder.decode(data.subarray(at - 3, at)))) return true;
  if (size > 3 * BLOCK && data[at] === 32) return true;
  return size > 6 * BLOCK && /^[\p{L}\p{N}\p{P}]/u.test(decoder.decode(data.subarray(at, at + 4)));
}

// One tokeniser's part of the figure.
class Result {
  blocks = [];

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
    const { special, limit } = this.playground.settings;
    const { file } = this.vocabulary;
    try {
      this.element.dataset.state = "loading";
      await load(this.vocabulary, this.part("progress"));
      while (this.isStale) {
        this.isStale = false;
        const { text } = this.playground;
        if (text.length > LONGEST_TEXT) throw Error(`the text has over ${counted(LONGEST_TEXT, "character")}`);
        this.element.dataset.state = "working";
        // Layout slows with the number of lines, however short they are.
        const lines = encoder.encode(text.slice(0, limit).split("\n", MOST_LINES).join("\n"));
        await this.draw(text, await ask({ file, text, special, limit: Math.min(limit, lines.length + 1) }));
      }
      this.element.dataset.state = "ready";
    } catch (error) {
      this.part("reason").textContent = error.message;
      this.element.dataset.state = "failed";
    }
    this.isBusy = false;
  }

  async draw(text, { pieces, starts, count, unknown, isRespaced }) {
    const { shown } = this.playground;
    const data = encoder.encode(text);
    const isLong = pieces.length > 10 * BLOCK;
    const spare = Map.groupBy(this.blocks, (block) => block.key);
    const blocks = [];
    for (let first = 0, end = 1, since = performance.now(); end <= pieces.length; end++) {
      if (end < pieces.length && !(isLong && endsBlock(data, starts[end], end - first))) continue;
      const own = pieces.slice(first, end);
      const origin = starts[first];
      const part = decoder.decode(data.subarray(origin, starts[end - 1] + own.at(-1).size));
      const key = [shown.ids, shown.bytes, own.map(({ id }) => id), part].join();
      let block = spare.get(key)?.shift();
      if (!block) {
        const tokens = own.map((piece, index) => {
          const start = starts[first + index] - origin;
          return { ...piece, index, start, end: start + piece.size };
        });
        block = { key, lines: drawLines(part, tokens, shown) };
      }
      blocks.push(Object.assign(block, { first }));
      first = end;
      if (performance.now() > since + 30) {
        await new Promise((resolve) => setTimeout(resolve));
        since = performance.now();
      }
    }
    this.blocks = blocks;
    const row = this.element.querySelector(".concepts-row");
    const lines = new Set(blocks.flatMap((block) => block.lines));
    for (const line of [...row.children]) if (!lines.has(line)) line.remove();
    let next = row.firstChild;
    for (const line of lines) {
      if (line === next) next = next.nextSibling;
      else row.insertBefore(line, next);
    }
    row.classList.toggle("concepts-playground-long", isLong);
    const size = data.length;
    const loss = unknown ? counted(unknown, "unknown token") : isRespaced ? "spacing is changed" : "";
    const texts = {
      count: count.toLocaleString("en"),
      unit: count === 1 ? "token" : "tokens",
      ratio: count ? (Math.round((100 * size) / count) / 100).toFixed(2) : "–",
      loss: loss && `Lossy: ${loss}.`,
      rest: count > pieces.length ? `The first ${counted(pieces.length, "token")} are drawn.` : "",
    };
    for (const name in texts) this.part(name).textContent = texts[name];
    this.playground.part("size").textContent = counted(size, "byte");
    if (count && count === pieces.length) this.followCaret(text, starts);
  }

  followCaret(text, starts) {
    const caret = encoder.encode(text.slice(0, this.playground.input.selectionEnd)).length;
    const index = Math.max(0, starts.findLastIndex((start) => start < caret));
    const place = this.blocks.findLastIndex(({ first }) => first <= index);
    const { lines, first } = this.blocks[place];
    const chips = lines.flatMap((line) => [...line.querySelectorAll("[data-token-id]")]);
    // A block out of view has only a guessed height.
    const isNear = (at) => place > 0 && Math.abs(at - place) < 2;
    this.blocks.forEach((block, at) => block.lines[0].classList.toggle("concepts-near", isNear(at)));
    const view = this.part("view");
    const chip = chips[index - first].getBoundingClientRect();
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
    this.text = this.settings.text;
    this.input.readOnly = false;
    this.results = Array.from(
      this.querySelectorAll(".concepts-playground-result"),
      (element, index) => new Result(element, this.settings.vocabularies[index], this),
    );
    this.input.onbeforeinput = (event) => {
      const { value, selectionStart: start, selectionEnd: end } = this.input;
      if (end - start === value.length) this.overflow = "";
      if (!(event.data?.length > LONGEST_IN_BOX)) return;
      event.preventDefault();
      this.text = value.slice(0, start) + event.data.replace(/\r\n?/g, "\n") + value.slice(end) + this.overflow;
      this.update();
    };
    this.oninput = () => this.update();
    this.input.addEventListener("focus", () => this.update(), { once: true });
    this.part("copy").onclick = () => this.copyLink();
  }

  get text() {
    return (this.input.value + this.overflow).toWellFormed();
  }

  // A browser takes seconds to lay out a megabyte in a text box, so the box gets only the start.
  set text(text) {
    const end = LONGEST_IN_BOX + (text.codePointAt(LONGEST_IN_BOX - 1) > 0xffff);
    this.input.value = text.slice(0, end);
    this.overflow = text.slice(end);
  }

  get shown() {
    return { ids: this.part("ids").checked, bytes: this.part("bytes").checked };
  }

  get prefix() {
    const index = [...document.querySelectorAll(this.localName)].indexOf(this);
    return `#playground${index ? `-${index + 1}` : ""}=`;
  }

  update() {
    if (this.input.value.length > 2 * LONGEST_IN_BOX) this.text = this.input.value + this.overflow;
    this.part("overflow").hidden = !this.overflow;
    this.part("said").textContent = "";
    for (const result of this.results) result.update();
  }

  readLink = () => {
    if (!location.hash.startsWith(this.prefix)) return;
    // Unlike decodeURIComponent, this reads what it can of a link that was cut short.
    this.text = new URLSearchParams(`=${location.hash.slice(this.prefix.length)}`).get("");
    this.reveal();
    // A concept hides its deeper sections when its own script runs, which may be later.
    customElements.whenDefined("concepts-depths").then(() => this.reveal());
    this.update();
  };

  reveal() {
    for (let fold = this; (fold = fold.parentElement.closest("details, .tabbed-block")); ) {
      if (fold.localName === "details") fold.open = true;
      else fold.closest(".tabbed-set").children[[...fold.parentNode.children].indexOf(fold)].click();
    }
    this.dispatchEvent(new Event("beforematch"));
    this.scrollIntoView({ block: "center" });
  }

  async copyLink() {
    const said = this.part("said");
    // Chat programs leave a final sign out of a link.
    const text = encodeURIComponent(this.text);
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
