// The reader chooses how deep a concept goes. Only a choice is remembered, not a depth that a link opened.
const KEY = "concepts-depth";
// The depth at which the browser last found words, by page. Instant navigation may draw the page again just after.
const found = new Map();
const depthOf = (section) => Number(section.dataset.depth);

// Storage throws where the reader has turned it off.
function remembered(depth) {
  try {
    if (depth) localStorage.setItem(KEY, depth);
    return Number(localStorage.getItem(KEY));
  } catch {
    return 0;
  }
}

function targetOf(hash) {
  const id = hash.slice(1);
  try {
    return document.getElementById(id) ?? document.getElementById(decodeURIComponent(id));
  } catch {
    return null;
  }
}

class Depths extends HTMLElement {
  connectedCallback() {
    this.sections = [...document.querySelectorAll(".concepts-depth")];
    this.inputs = [...this.querySelectorAll("input")];
    this.depths = this.inputs.map((input) => Number(input.value));
    this.deeper = Object.assign(document.createElement("button"), { type: "button", className: "concepts-deeper" });
    this.listening = new AbortController();
    const on = (target, type, listener) =>
      target.addEventListener(type, listener, { capture: true, signal: this.listening.signal });

    on(this, "change", (event) => this.choose(Number(event.target.value)));
    on(this.deeper, "click", () => this.goDeeper());
    on(document, "beforematch", (event) => this.reveal(event.target) && found.set(location.pathname, this.depth));
    on(window, "hashchange", () => this.follow());
    // Material's instant navigation changes the address with no event, and scrolls at once.
    on(document, "click", (event) => {
      const link = event.target.closest?.("a[href]");
      if (link?.hash && link.pathname === location.pathname) this.reveal(targetOf(link.hash));
    });

    // The browser may already have scrolled to the words that the address quotes, and it keeps them out of `location`.
    const arrival = new URL(performance.getEntriesByType("navigation")[0]?.name ?? location);
    this.show(arrival.pathname === location.pathname && arrival.hash.includes(":~:") ? Infinity : remembered());
    if (found.get(location.pathname) > this.depth) this.show(found.get(location.pathname));
    this.follow();
    // Under instant navigation, the address may change just after the content does.
    requestAnimationFrame(() => this.isConnected && this.follow());
  }

  disconnectedCallback() {
    this.listening.abort();
    this.deeper.remove();
  }

  show(wanted) {
    this.depth = this.depths.findLast((depth) => depth <= wanted) ?? this.depths[0];
    for (const section of this.sections) {
      if (depthOf(section) > this.depth) section.setAttribute("hidden", "until-found");
      else section.removeAttribute("hidden");
    }
    this.inputs.forEach((input, index) => {
      input.checked = this.depths[index] === this.depth;
      input.parentElement.classList.toggle("concepts-reached", this.depths[index] <= this.depth);
    });
    const next = this.depths.find((depth) => depth > this.depth);
    this.next = this.sections.find((section) => depthOf(section) === next);
    if (!this.next) return this.deeper.remove();
    const heading = this.next.firstElementChild.cloneNode(true);
    heading.querySelector(".headerlink")?.remove();
    const small = Object.assign(document.createElement("small"), { textContent: this.dataset.deeper });
    this.deeper.replaceChildren(small, " ", heading.textContent);
    (this.next.parentElement.closest(".concepts-depth[hidden]") ?? this.next).before(this.deeper);
  }

  choose(depth) {
    found.clear();
    remembered(depth);
    this.show(depth);
  }

  goDeeper() {
    const heading = this.next.firstElementChild;
    this.choose(depthOf(this.next));
    heading.tabIndex = -1;
    heading.focus();
  }

  /** Opens the depth that `element` is in, and says whether that changed anything. */
  reveal(element) {
    const needed = Math.max(...this.sections.filter((section) => section.contains(element)).map(depthOf));
    if (needed <= this.depth) return false;
    this.show(needed);
    return true;
  }

  /** Opens what the address points to: an anchor, or the words that Material's search highlights. */
  follow() {
    const target = targetOf(location.hash);
    if (this.reveal(target)) target.scrollIntoView();
    if (target) return;
    const words = new URLSearchParams(location.search).get("h")?.toLowerCase().split(/\s+/) ?? [];
    for (const word of words.filter(Boolean)) {
      if (this.closest(".concepts-chooser").parentElement.innerText.toLowerCase().includes(word)) continue;
      this.reveal(this.sections.find((section) => section.hidden && section.textContent.toLowerCase().includes(word)));
    }
  }
}

if (!customElements.get("concepts-depths")) customElements.define("concepts-depths", Depths);
