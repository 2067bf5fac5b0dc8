// A source as drawn text: marks a stretch by the offsets that Python gave its runs, and searches it.

import { scrollWithin } from "../ui/dom.js";

// Painting more matches than these at once would slow down typing.
const MOST_HIGHLIGHTS = 300;
const RUN = "span[data-from]";
const BLOCK = "p, h4, pre, td, th";

export function sourceText(container, scroller) {
  // Each marked block with a copy of what it held, which is simpler than undoing a mark across elements.
  let restore = [];
  let texts;

  function unmark() {
    for (const [block, copy] of restore) block.replaceChildren(...copy.childNodes);
    restore = [];
  }

  /** A stretch of `section`, as one range for each block that it touches. */
  function place(section, ranges) {
    if (!ranges.length) return undefined;
    return {
      mark() {
        const marks = ranges.map((range) => {
          const block = range.startContainer.parentElement.closest(BLOCK);
          restore.push([block, block.cloneNode(true)]);
          const mark = document.createElement("mark");
          mark.append(range.extractContents());
          range.insertNode(mark);
          return mark;
        });
        scrollWithin(scroller, marks[0]);
        // Sections that come into sight take their true height, which moves the mark.
        requestAnimationFrame(() => marks[0].isConnected && scrollWithin(scroller, marks[0]));
      },
      /** Its words and those round it, by which it is found on a PDF's page. */
      quote() {
        const [before, after] = [new Range(), new Range()];
        before.setStart(section, 0);
        before.setEnd(ranges[0].startContainer, ranges[0].startOffset);
        after.selectNodeContents(section);
        after.setStart(ranges.at(-1).endContainer, ranges.at(-1).endOffset);
        return { page: +section.dataset.page, words: ranges.join(" "), before: `${before}`, after: `${after}` };
      },
    };
  }

  function placeOf(from, until) {
    const overlaps = ({ dataset }) => dataset.from < until && from < dataset.until;
    const sections = [...container.children].filter(overlaps);
    const runs = sections.flatMap((section) => [...section.querySelectorAll(RUN)]).filter(overlaps);
    const ends = runs.filter((run) => run.firstChild).map((run) => [run.firstChild, ...unitsOf(run, from, until)]);
    return place(sections[0], rangesOf(ends));
  }

  function rangesOfHit({ section, from, until }) {
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    const ends = [];
    for (let at = 0, node; at < until && (node = walker.nextNode()); at += node.length) {
      const inside = at + node.length > from && node.parentElement.closest(BLOCK);
      if (inside) ends.push([node, Math.max(from - at, 0), Math.min(until - at, node.length)]);
    }
    return rangesOf(ends);
  }

  /** Whatever the case, the spacing or the shape of quotation marks. */
  function search(query) {
    const literal = query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const loose = literal.replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
    const pattern = new RegExp(loose, "giu");
    texts ??= [...container.children].map((section) => [section, section.textContent]);
    return texts.flatMap(([section, text]) =>
      Array.from(text.matchAll(pattern), (hit) => ({ section, from: hit.index, until: hit.index + hit[0].length })),
    );
  }

  return {
    element: container,
    append(html) {
      container.insertAdjacentHTML("beforeend", html);
      texts = undefined;
    },
    unmark,
    placeOf,
    search,
    placeOfHit: (hit) => place(hit.section, rangesOfHit(hit)),
    highlight(hits) {
      CSS.highlights?.set("found", new Highlight(...hits.slice(0, MOST_HIGHLIGHTS).flatMap(rangesOfHit)));
    },
  };
}

/** Python counts code points, and the DOM counts UTF-16 units. A run that is not shown as written is taken whole. */
function unitsOf({ dataset, firstChild }, from, until) {
  const letters = [...firstChild.data];
  if (letters.length !== dataset.until - dataset.from) return [0, firstChild.length];
  return [from, until].map((offset) => letters.slice(0, Math.max(offset - dataset.from, 0)).join("").length);
}

function rangesOf(ends) {
  const byBlock = new Map();
  for (const [node, start, end] of ends) {
    const block = node.parentElement.closest(BLOCK);
    if (!byBlock.has(block)) byBlock.set(block, new Range()).get(block).setStart(node, start);
    byBlock.get(block).setEnd(node, end);
  }
  return [...byBlock.values()];
}
