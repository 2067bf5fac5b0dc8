// The source beside the answer: which one is open, as text or as a PDF's pages, and what is marked in it.

import { call } from "../engine.js";
import { download, importModule, locate, scriptURL } from "../files.js";
import { delegate, element } from "../ui/dom.js";
import { explain } from "../ui/errors.js";
import { sourceText } from "./text.js";

const NOT_ON_PAGE = "These words could not be placed on the drawn page, so its text is shown.";

export function sourcePane(pane, originalOf) {
  const find = (selector) => pane.querySelector(selector);
  const [menu, modes, field, count, notice, view] = ["select", ".modes", "input", "output", ".note", ".leaf"].map(find);
  /** By id: `{text, loaded, pages, expected, problem}`. A source is drawn once, and kept for as long as it is among the sources. */
  const drawn = new Map();
  let sources = [];
  let open;
  let mode = "pages";
  let target;
  let cited;
  let found = { hits: [], at: 0 };
  let turn = 0;

  function offer(listed) {
    if (JSON.stringify(listed) === JSON.stringify(sources)) return;
    // The worked example's source comes with the page.
    if (!sources.length && view.firstElementChild && !drawn.size) {
      drawn.set(listed[0].id, { text: sourceText(view.firstElementChild, view), loaded: Promise.resolve() });
    }
    sources = listed;
    menu.replaceChildren(...sources.map(({ name }) => element("option", {}, name)));
    for (const [id, { pages }] of drawn) {
      if (sources.some((source) => source.id === id)) continue;
      pages?.close();
      drawn.delete(id);
    }
    open = cited = undefined;
    turn += 1;
    view.replaceChildren();
  }

  function load({ id, key }) {
    if (drawn.has(id)) return drawn.get(id);
    const entry = { text: sourceText(element("div", { className: "source-text" }), view) };
    const onProgress = ({ html }) => entry.text.append(html);
    entry.loaded = call("source", { id }, { onProgress }).then(onProgress, (error) => {
      drawn.delete(id);
      entry.problem = explain(error);
    });
    drawn.set(id, entry);
    drawPages(entry, originalOf(key)).catch((error) => {
      entry.problem = `Its pages could not be drawn, so its text is shown. ${error.message}`;
      if (entry === open) notice.textContent = entry.problem;
    });
    return entry;
  }

  async function drawPages(entry, file) {
    if (!file || !locate("pdf.js") || !(await file.slice(0, 1024).text()).includes("%PDF-")) return;
    const { openPages } = await importModule("pdf.js");
    const pages = await openPages(file, view, { download, scriptURL });
    if (![...drawn.values()].includes(entry)) return pages.close();
    entry.pages = pages;
    pages.expect(entry.expected ?? []);
    if (entry === open) reveal();
  }

  function openSource(number) {
    menu.selectedIndex = number;
    const entry = load(sources[number]);
    if (entry === open) return;
    open = entry;
    target = undefined;
    view.replaceChildren(entry.text.element);
    view.scrollTop = 0;
    entry.loaded.then(() => entry === open && search(false));
  }

  /** Marks the target and scrolls to it, on the drawn page if it can be found there. */
  async function reveal() {
    const [own, { text, pages, loaded }] = [++turn, open];
    text.unmark();
    pages?.unmark();
    notice.textContent = "";
    await loaded;
    if (own !== turn) return;
    const place = target?.(text);
    let paged = Boolean(pages) && mode === "pages";
    if (paged) {
      arrange(true);
      paged = !place || (await pages.mark(place.quote(), () => own === turn));
      if (own !== turn) return;
      if (!paged) notice.textContent = NOT_ON_PAGE;
    }
    if (open.problem) notice.textContent = open.problem;
    arrange(paged);
    if (!paged) place?.mark();
    text.highlight(paged ? [] : found.hits);
  }

  function arrange(paged) {
    const { text, pages } = open;
    if (pages && !pages.element.parentNode) view.prepend(pages.element);
    if (pages) pages.element.hidden = !paged;
    text.element.hidden = paged;
    modes.hidden = !pages;
    find("[data-zoom]").hidden = !paged;
    for (const button of modes.querySelectorAll("[data-mode]")) {
      button.ariaPressed = (button.dataset.mode === "pages") === paged;
    }
  }

  function search(go = true) {
    const query = field.value.trim();
    found = { hits: query ? open.text.search(query) : [], at: 0 };
    if (go && found.hits.length) return goToHit(0);
    tell(found.hits.length ? `${found.hits.length} found` : query && "No match");
    found.at = -1;
    if (!go) return open.text.highlight(found.hits);
    target = cited;
    return reveal();
  }

  function goToHit(at) {
    const { hits } = found;
    if (!hits.length) return;
    found.at = (Math.max(at, -1) + hits.length) % hits.length;
    const hit = hits[found.at];
    tell(`${found.at + 1} of ${hits.length}`);
    target = (text) => text.placeOfHit(hit);
    reveal();
  }

  function tell(words) {
    count.value = words;
    pane.querySelectorAll("[data-find]").forEach((button) => (button.hidden = !found.hits.length));
  }

  menu.addEventListener("change", () => {
    openSource(menu.selectedIndex);
    cited = undefined;
    reveal();
  });
  field.addEventListener("input", () => search());
  field.addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && goToHit(found.at + (shiftKey ? -1 : 1)));
  delegate(pane, "click", "[data-find]", ({ dataset }) => goToHit(found.at + +dataset.find));
  delegate(modes, "click", "[data-mode]", ({ dataset }) => {
    mode = dataset.mode;
    reveal();
  });
  delegate(modes, "click", "[data-zoom]", (button) => {
    button.ariaPressed = view.classList.toggle("zoomed");
    reveal();
  });

  let shown;
  return {
    offer,
    /** `evidence` has its `source` from 1, `from` and `until`. Unless `again`, what is on show already stays. */
    show(evidence, again) {
      const { source, from, until } = evidence ?? {};
      const identity = JSON.stringify([sources[source - 1]?.id, from, until]);
      if (!sources.length || (open && identity === shown && !again)) return;
      shown = identity;
      openSource(source ? source - 1 : Math.max(menu.selectedIndex, 0));
      target = cited = from && ((text) => text.placeOf(+from, +until));
      reveal();
    },
    /** Gets ready the evidence that may be asked for next, the likeliest first. */
    expect(passages) {
      for (const number of new Set(passages.map(({ source }) => source))) {
        const entry = load(sources[number - 1]);
        entry.expected = passages.filter(({ source }) => source === number).map(({ page }) => +page);
        entry.pages?.expect(entry.expected);
      }
    },
    startSearch: () => field.focus(),
  };
}
