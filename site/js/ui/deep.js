// The deep engine's control: download its models, turn it on and off, and remove them.

import { install, remove, status } from "../deep/models.js";
import { setByLink } from "./link.js";
import { progressBar } from "./progress.js";

const megabytes = (bytes) => `${Math.ceil(bytes / 1e6)} MB`;
const NOTES = {
  absent: "This copy of Hallu was built without the deep engine’s models.",
  linked: "The deep engine is chosen, but not on this device. Until you get it, the quick engine is used.",
  outdated: "The deep engine has a new model. Updating removes the old one; until then the quick engine is used.",
  inMemory: "This browser will not store the models, so they last until you close the page.",
  removed: "The models were removed from this browser.",
};
const controls = new Set();
// Where storage is denied, the worker holds the models for as long as the page is open.
let inMemory = false;
const redrawAll = () => Promise.all([...controls].map((redraw) => redraw()));

export function deepControl(box) {
  const tick = box.querySelector("[name=engine]");
  const [installButton, removeButton] = box.querySelectorAll("[data-deep]");
  const message = box.querySelector("[role=status]");
  const progress = progressBar(box.querySelector(".progress"), () => download.abort());
  let download;
  let installed = false;

  async function redraw() {
    const models = await status();
    installed = models.installed || inMemory;
    box.hidden = false;
    if (installed && !inMemory) message.textContent = "";
    tick.parentElement.hidden = !installed;
    removeButton.hidden = !installed && !models.outdated;
    installButton.hidden = installed || !models.available;
    installButton.textContent = `${models.outdated ? "Update" : "Get"} the deep engine (${megabytes(models.missing)})`;
    box.querySelector("small").hidden = !models.available;
    if (!models.available) message.textContent = NOTES.absent;
    else if (models.outdated) message.textContent = NOTES.outdated;
    else if (tick.checked && !installed) message.textContent = NOTES.linked;
  }

  function turn(on) {
    tick.checked = on;
    tick.dispatchEvent(new Event("input", { bubbles: true }));
  }

  installButton.addEventListener("click", async () => {
    if (installButton.ariaDisabled) return;
    download = new AbortController();
    installButton.ariaDisabled = "true";
    message.textContent = "";
    const onProgress = ({ done, total }) =>
      progress.show({ label: `Downloading: ${megabytes(done)} of ${megabytes(total)}`, done, total });
    let note;
    try {
      inMemory = !(await install({ onProgress, signal: download.signal })).stored;
      note = inMemory ? NOTES.inMemory : "";
    } catch (error) {
      const why = download.signal.aborted ? "The download was cancelled." : error.message;
      note = `${why} The result is still the quick engine’s.`;
    }
    // Somebody who went on typing during the download is left where they are.
    const waiting = box.contains(document.activeElement);
    installButton.ariaDisabled = null;
    progress.hide();
    await redrawAll();
    message.textContent = note;
    if (installed) turn(true);
    if (waiting) (installed ? tick : installButton).focus();
  });

  removeButton.addEventListener("click", async () => {
    turn(false);
    await remove();
    inMemory = false;
    await redrawAll();
    message.textContent = NOTES.removed;
    installButton.focus();
  });

  controls.add(redraw);
  // Whoever downloaded the models wants them used. The page has read its link by the time that this is known.
  const known = redraw().then(() => {
    if (installed && !setByLink(box.closest("[data-view]"))) tick.checked = true;
  });
  return { known, engine: () => (installed && tick.checked ? "deep" : "quick") };
}
