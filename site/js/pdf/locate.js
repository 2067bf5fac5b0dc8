// Finds words that Python read from a PDF among those that pdf.js read from the same page.
// The two differ in spacing, hyphens, ligatures and at times in order, so only letters and digits are compared.

// Fewer letters than these in a row match by chance.
const SHORTEST_PIECE = 8;

const squeezed = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The letters of a page's text nodes, and for each the `[node, start, end]` that it comes from. */
export function lettersOf(nodes) {
  let letters = "";
  const places = [];
  for (const node of nodes) {
    let at = 0;
    for (const character of node.data) {
      const own = squeezed(character);
      letters += own;
      places.push(...Array(own.length).fill([node, at, at + character.length]));
      at += character.length;
    }
  }
  return { letters, places };
}

/** The `[start, end]` in `letters` of each piece of the quote, or none if most of it is not there. */
export function locate(letters, quote) {
  const [words, before, after] = [quote.words, quote.before, quote.after].map(squeezed);
  const pieces = [];
  for (let at = 0; at < words.length; ) {
    let size = Math.min(SHORTEST_PIECE, words.length);
    if (at + size > words.length || !letters.includes(words.slice(at, at + size))) {
      at += 1;
      continue;
    }
    while (at + size < words.length && letters.includes(words.slice(at, at + size + 1))) size += 1;
    const start = likeliest(letters, words.slice(at, at + size), before + words.slice(0, at), words.slice(at + size) + after);
    pieces.push([start, start + size]);
    at += size;
  }
  const found = pieces.reduce((sum, [start, end]) => sum + end - start, 0);
  return found * 2 > words.length ? pieces : [];
}

/** A figure may stand many times on a page. The right one has most of the same letters on either side. */
function likeliest(letters, piece, before, after) {
  let best = { agreeing: -1 };
  for (let start = letters.indexOf(piece); start >= 0; start = letters.indexOf(piece, start + 1)) {
    let [left, right] = [0, 0];
    while (left < Math.min(start, before.length) && letters[start - 1 - left] === before.at(-1 - left)) left += 1;
    while (right < after.length && letters[start + piece.length + right] === after[right]) right += 1;
    if (left + right > best.agreeing) best = { start, agreeing: left + right };
  }
  return best.start;
}
