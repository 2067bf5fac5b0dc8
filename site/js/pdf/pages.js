// A PDF's real pages, drawn by pdf.js as they come into sight, with a quotation marked on them.
// It is a script of its own, which the page imports when a PDF is first shown.

import { PDFWorker, TextLayer, getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";

import { element, scrollWithin } from "../ui/dom.js";
import { lettersOf, locate } from "./locate.js";

// A page's picture takes several megabytes, so only the latest are kept.
const PICTURES_KEPT = 12;
const PICTURES_AHEAD = 6;
// Small print is blurred at one pixel for each of the screen's.
const LEAST_SHARPNESS = 1.5;

let worker;

/** `scroller` is the box that the pages will stand in. `files` has `download` and `scriptURL` from files.js. */
export async function openPages(file, scroller, files) {
  worker ??= startWorker(files);
  worker.catch(() => (worker = undefined));
  const task = getDocument({
    data: await file.arrayBuffer(),
    worker: await worker,
    isEvalSupported: false,
    verbosity: 0,
    // Fonts and image decoders come from the page's own table of files, and from nowhere else.
    BinaryDataFactory: class {
      fetch = async ({ filename }) => files.download(`pdf/${filename}`);
    },
  });
  const pdf = await task.promise;
  const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
  const sheets = Array.from({ length: pdf.numPages }, (_, at) => sheetOf(pdf, at + 1, width / height));
  const container = element("div", { className: "pages" }, ...sheets.map(({ box }) => box));
  const inSight = new Set();
  let painted = [];
  let marked;
  let ahead = [];
  let urgent;
  let round = 0;

  function paint(sheet) {
    const pixels = container.clientWidth * Math.max(devicePixelRatio, LEAST_SHARPNESS);
    if (!pixels) return undefined;
    painted = [sheet, ...painted.filter((each) => each !== sheet)];
    for (const old of painted.splice(PICTURES_KEPT)) old.wipe();
    // A page that cannot be drawn stays blank, and its text is still to be had.
    return Promise.all([sheet.words(), sheet.paint(pixels)]).catch(() => {});
  }

  /** One page at a time, and only after the marked one: first those in sight, then those that may be asked for. */
  async function paintTheRest() {
    const own = ++round;
    await urgent;
    for (const sheet of [...inSight, ...ahead]) {
      if (own !== round) return;
      await paint(sheet);
    }
  }

  const sight = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        inSight[isIntersecting ? "add" : "delete"](sheets[target.dataset.page - 1]);
      }
      paintTheRest();
    },
    { root: scroller, rootMargin: "25%" },
  );
  const size = new ResizeObserver(paintTheRest);
  for (const { box } of sheets) sight.observe(box);
  size.observe(container);

  return {
    element: container,
    unmark: () => marked?.remove(),
    /** Resolves to whether the words were found. Nothing is marked unless `isWanted()` still holds. */
    async mark(quote, isWanted) {
      round += 1;
      // A sentence that runs over a page break may lie mostly on the other page.
      for (const sheet of [quote.page, quote.page + 1, quote.page - 1].map((page) => sheets[page - 1])) {
        const words = await sheet?.words().catch(() => undefined);
        if (!isWanted()) return false;
        const pieces = words ? locate(words.letters, quote) : [];
        if (!pieces.length) continue;
        urgent = paint(sheet);
        paintTheRest();
        marked = markOn(sheet.box, pieces.flatMap((piece) => rectanglesOf(words.places.slice(...piece))), quote.words);
        scrollWithin(scroller, marked);
        return true;
      }
      return false;
    },
    /** The pages that are likely to be asked for, the likeliest first. */
    expect(numbers) {
      ahead = [...new Set(numbers)].flatMap((number) => sheets[number - 1] ?? []).slice(0, PICTURES_AHEAD);
    },
    close() {
      round += 1;
      sight.disconnect();
      size.disconnect();
      task.destroy();
    },
  };
}

// From these addresses a worker inherits the page's policy. A sandboxed frame can start only the second kind.
async function startWorker({ download, scriptURL }) {
  const script = await download("pdf-worker.js");
  const inline = () => `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(script))}`;
  const port = new Worker(origin === "null" ? inline() : scriptURL(script), { type: "module" });
  return PDFWorker.create({ port, verbosity: 0 });
}

function sheetOf(pdf, number, shape) {
  const box = element("div", { className: "sheet-of-pdf", role: "group", ariaLabel: `Page ${number}` });
  box.dataset.page = number;
  box.style.aspectRatio = shape;
  let words;
  let picture;
  let fit;

  async function layText() {
    const page = await pdf.getPage(number);
    const viewport = page.getViewport({ scale: 1 });
    const container = element("div", { className: "text-layer" });
    const layer = new TextLayer({ textContentSource: await page.getTextContent(), container, viewport });
    box.style.aspectRatio = viewport.width / viewport.height;
    // The text is laid out at the page's own size, and scaled to the picture's.
    fit = () => box.clientWidth && container.style.setProperty("--scale", box.clientWidth / viewport.width);
    fit();
    await layer.render();
    box.append(container);
    return lettersOf(layer.textDivs.filter((span) => span.firstChild).map((span) => span.firstChild));
  }

  async function paint(pixels) {
    fit?.();
    if (picture?.pixels >= pixels) return;
    const own = (picture = { pixels });
    const page = await pdf.getPage(number);
    const viewport = page.getViewport({ scale: pixels / page.getViewport({ scale: 1 }).width });
    const canvas = element("canvas", { width: viewport.width, height: viewport.height, ariaHidden: "true" });
    await page.render({ canvas, viewport }).promise;
    if (own !== picture) return;
    box.querySelector("canvas")?.remove();
    box.prepend(canvas);
  }

  function wipe() {
    picture = undefined;
    box.querySelector("canvas")?.remove();
  }

  return { box, paint, wipe, words: () => (words ??= layText()) };
}

function rectanglesOf(places) {
  const ranges = new Map();
  for (const [node, start, end] of places) {
    // Signs that belong to a figure, such as its currency and brackets, are marked with it.
    const [lead] = node.data.slice(0, start).match(/[^\s\p{L}\p{N}]*$/u);
    const [trail] = node.data.slice(end).match(/^[^\s\p{L}\p{N}]*/u);
    if (!ranges.has(node)) ranges.set(node, new Range()).get(node).setStart(node, start - lead.length);
    ranges.get(node).setEnd(node, end + trail.length);
  }
  return [...ranges.values()].map((range) => range.getBoundingClientRect());
}

/** One `mark` round all the lines, placed in shares of the page so that it holds at any size. */
function markOn(box, rectangles, words) {
  const [left, top] = ["left", "top"].map((side) => Math.min(...rectangles.map((each) => each[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...rectangles.map((each) => each[side])));
  const whole = new DOMRect(left, top, right - left, bottom - top);
  const lines = rectangles.map((each) => placed(element("span", {}), each, whole));
  const mark = element("mark", {}, ...lines, element("span", { className: "unseen" }, words));
  return box.appendChild(placed(mark, whole, box.getBoundingClientRect()));
}

function placed(made, inner, outer) {
  const share = (length, of) => `${(100 * length) / of}%`;
  Object.assign(made.style, {
    left: share(inner.left - outer.left, outer.width),
    top: share(inner.top - outer.top, outer.height),
    width: share(inner.width, outer.width),
    height: share(inner.height, outer.height),
  });
  return made;
}
