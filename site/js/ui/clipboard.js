// Copying and saving, with a way through where a frame or the browser forbids them.

import { element } from "./dom.js";

const TOAST_MS = 3000;
const READING_MS_A_LETTER = 50;
const dialog = document.getElementById("by-hand");
let toastTimer;

dialog.querySelector("button").addEventListener("click", () => dialog.close());

/** A `lasting` message stays until the next one. */
export function toast(message, { lasting = false } = {}) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  if (lasting) return;
  toastTimer = setTimeout(() => (box.textContent = ""), TOAST_MS + message.length * READING_MS_A_LETTER);
}

/** `html`, if given, is what editors of rich text will paste. */
export async function copy(text, html) {
  const flavours = { "text/plain": text, ...(html && { "text/html": html }) };
  if (copyByCommand(flavours) || (await copyByPermission(flavours))) toast("Copied");
  else offerByHand(text);
}

export function save(parts, name, type) {
  // A sandboxed frame blocks a download without a word.
  if (origin === "null" && top !== self) return new Blob(parts).text().then(offerByHand);
  download(parts, name, type);
  toast(top === self ? `Saving ${name}` : `Saving ${name}. If this frame blocks that, use a Copy button.`);
}

export function download(parts, name, type) {
  const link = element("a", { href: URL.createObjectURL(new Blob(parts, { type })), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The old command comes first because it needs no permission, which frames in wikis seldom have.
function copyByCommand(flavours) {
  let copied = false;
  const fill = (event) => {
    for (const [type, content] of Object.entries(flavours)) event.clipboardData.setData(type, content);
    event.preventDefault();
    copied = true;
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

async function copyByPermission(flavours) {
  try {
    const blobs = Object.entries(flavours).map(([type, content]) => [type, new Blob([content], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    return false;
  }
}

function offerByHand(text) {
  const area = dialog.querySelector("textarea");
  toast("");
  area.value = text;
  dialog.showModal();
  area.select();
}
