// Choosing and dropping files. A file is read by Python in the worker, and goes nowhere else.

let chosenSoFar = 0;

export const newKey = () => `file-${++chosenSoFar}`;

/** Calls `onFiles` with `{key, file}` for each file that is chosen in `zone` or dropped on it. */
export function acceptFiles(zone, onFiles) {
  const take = (files) => onFiles([...files].map((file) => ({ key: newKey(), file })));
  const input = zone.querySelector("[type=file]");
  input.addEventListener("change", () => {
    if (input.files.length) take(input.files);
    // So that the same file, once mended, can be chosen again.
    input.value = "";
  });
  zone.addEventListener("dragover", (event) => {
    zone.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    if (event.dataTransfer.files.length) take(event.dataTransfer.files);
  });
}

export const filesByKey = (chosen) => Object.fromEntries(chosen.map(({ key, file }) => [key, file]));
