// The list of the files that were chosen as sources, each with its number or the reason why it was not read.

import { element, quietButton } from "../ui/dom.js";

/** `pasted` sources come before the files. */
export function listFiles(form, files, { pasted, errors = [], onRemove }) {
  let number = pasted;
  const items = files.map(({ key, file }) => {
    const error = errors.find(({ field }) => field === key);
    const title = element("strong", {}, error ? "Not read " : `Source ${++number} `);
    return element(
      "li",
      {},
      element("span", {}, title, element("bdi", {}, file.name)),
      quietButton("Remove", () => onRemove(key), `Remove ${file.name}`),
      ...(error ? [element("p", { className: "error" }, error.message)] : []),
    );
  });
  form.querySelector(".files").replaceChildren(...items);
  // While nothing is pasted, the first file is source 1.
  form.querySelector("[for=sources]").textContent = !files.length || pasted ? "Source 1" : "A source to paste";
}

/** The files as Python is told of them, and as it can open them. One from a saved review may have two. */
export function filesForPython(files) {
  const originalKey = ({ key, stored, original }) => (stored ? original && `${key}-original` : key);
  const listed = files.map((each) => ({
    key: each.key,
    name: each.file.name,
    stored: Boolean(each.stored),
    original: originalKey(each),
  }));
  const originals = files.filter(({ original }) => original).map((each) => [originalKey(each), each.original]);
  return { listed, byKey: Object.fromEntries([...files.map(({ key, file }) => [key, file]), ...originals]) };
}
