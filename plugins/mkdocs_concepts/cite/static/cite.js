// Previews of citations, each entry's BibTeX, and the bibliography's filter.
// One file, because without the plugin it is written into the page.

const CITATION = 'a.concepts-cite, .concepts-cite > a[id^="cite-"]';
const LINGER = 250;
const MARGIN = 12;

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// Previews

let preview = null;
let previewed = null;
let timer = 0;

function hide() {
  clearTimeout(timer);
  previewed?.removeAttribute("aria-describedby");
  preview?.remove();
  preview = previewed = null;
}

function show(link, { byTouch = false } = {}) {
  clearTimeout(timer);
  if (link === previewed) return;
  hide();
  const entry = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!entry) return;
  const copy = (entry.querySelector(":scope > p") ?? entry).cloneNode(true);
  for (const control of copy.querySelectorAll(".concepts-back, .concepts-cite-action, .concepts-bibtex")) control.remove();
  // Tab goes on through the text. The keyboard reaches these links in the list, which Enter leads to.
  for (const inner of copy.querySelectorAll("a")) inner.tabIndex = -1;
  preview = element("span", { id: "concepts-preview", className: "concepts-preview", role: "tooltip", popover: "manual" });
  preview.append(...copy.childNodes);
  if (byTouch) preview.append(element("a", { className: "concepts-preview-more", href: link.href }, "Go to the reference"));
  previewed = link;
  link.setAttribute("aria-describedby", preview.id);
  // Within the content for the theme's type, and in the top layer so that no table or admonition clips it.
  (link.closest(".md-typeset, [role=main]") ?? document.body).append(preview);
  preview.showPopover();
  place(link);
}

function place(link) {
  const lines = [...link.getClientRects()];
  const { width, height } = preview.getBoundingClientRect();
  const fitsBelow = lines.at(-1).bottom + height + MARGIN < innerHeight || lines[0].top < height + MARGIN;
  const line = fitsBelow ? lines.at(-1) : lines[0];
  const left = Math.max(MARGIN, Math.min(line.left, document.documentElement.clientWidth - width - MARGIN));
  preview.style.left = `${left + scrollX}px`;
  preview.style.top = `${(fitsBelow ? line.bottom + 6 : line.top - height - 6) + scrollY}px`;
}

function listen() {
  let isTouch = false;
  const on = (type, handler) => document.addEventListener(type, handler, true);
  const citation = (event) => event.target.closest?.(CITATION);

  on("pointerdown", (event) => {
    isTouch = event.pointerType !== "mouse";
    if (!citation(event) && !preview?.contains(event.target)) hide();
  });
  on("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    if (citation(event)) return show(citation(event));
    clearTimeout(timer);
    // The pointer gets time to cross into the preview.
    if (preview && !preview.contains(event.target) && !previewed.matches(":focus-visible")) timer = setTimeout(hide, LINGER);
  });
  on("focusin", (event) => citation(event)?.matches(":focus-visible") && show(event.target));
  on("focusout", (event) => event.target === previewed && !isTouch && !preview.matches(":hover") && hide());
  on("keydown", (event) => {
    isTouch = false;
    if (event.key === "Escape") hide();
  });
  on("click", (event) => {
    const link = citation(event);
    if (link && isTouch && link !== previewed) {
      // The first tap previews and the second follows. Material's instant navigation must not see the first.
      event.preventDefault();
      event.stopPropagation();
      show(link, { byTouch: true });
    } else if (event.target.closest("a")) setTimeout(hide);
  });
}

// BibTeX

function bibtexPanel(bibtex) {
  const text = element("pre", {}, bibtex);
  const copy = element("button", { type: "button", className: "concepts-button", ariaLive: "polite" }, "Copy");
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(bibtex);
      copy.textContent = "Copied";
    } catch {
      // There is no clipboard on a site served over plain HTTP.
      getSelection().selectAllChildren(text);
      copy.textContent = "Selected: copy it now";
    }
  };
  return element("div", { className: "concepts-bibtex" }, text, copy);
}

function addBibtexButton(title) {
  const line = title.parentElement;
  const button = element("button", { type: "button", className: "concepts-cite-action", ariaExpanded: "false" }, "BibTeX");
  let panel = null;
  button.onclick = () => {
    panel?.remove();
    panel = panel ? null : bibtexPanel(title.dataset.bibtex);
    button.ariaExpanded = String(Boolean(panel));
    if (panel) (line.matches("p") ? line : button).after(panel);
  };
  line.append(" ", button);
}

class Tools extends HTMLElement {
  connectedCallback() {
    const list = this.closest(".concepts-references, .concepts-reading-list, .concepts-bibliography");
    const titles = [...list.querySelectorAll("[data-bibtex]")];
    for (const title of titles) if (!title.parentElement.querySelector(".concepts-cite-action")) addBibtexButton(title);
    if (titles.length && !this.querySelector("a")) {
      const text = [...new Set(titles.map((title) => title.dataset.bibtex))].join("\n\n") + "\n";
      const href = `data:application/x-bibtex;charset=utf-8,${encodeURIComponent(text)}`;
      this.append(element("a", { href, download: "references.bib" }, "Download as BibTeX"));
    }
    // Material's instant navigation would try to load the file as a page.
    this.onclick = (event) => event.stopPropagation();
  }
}

// The filter

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

class Filter extends HTMLElement {
  connectedCallback() {
    const [input, output] = [this.querySelector("input"), this.querySelector("output")];
    const entries = [...this.parentElement.querySelectorAll("[data-cite-key]")];
    const texts = entries.map((entry) => folded(`${entry.dataset.citeKey} ${entry.textContent}`));
    input.oninput = () => {
      const words = folded(input.value).split(/\s+/);
      entries.forEach((entry, index) => (entry.hidden = !words.every((word) => texts[index].includes(word))));
      const all = `${entries.length} ${entries.length === 1 ? "work" : "works"}`;
      output.value = input.value ? `${entries.filter((entry) => !entry.hidden).length} of ${all}` : all;
    };
    input.oninput();
    this.hidden = false;
  }
}

// A copy written into the page runs again each time that instant navigation brings it in.
if (!customElements.get("concepts-cite-tools")) {
  customElements.define("concepts-cite-filter", Filter);
  customElements.define("concepts-cite-tools", Tools);
  listen();
}
