// The deep engine's control: download its models, turn it on and off, and remove them.

import { install, remove, status } from "../deep/models.js";
import { progressBar } from "./progress.js";

const megabytes = (bytes) => `${Math.ceil(bytes / 1e6)} MB`;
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
    tick.parentElement.hidden = removeButton.hidden = !installed;
    installButton.hidden = installed || !models.available;
    installButton.textContent = `Get the deep engine (${megabytes(models.missing)})`;
    box.querySelector("small").hidden = !models.available;
    if (!models.available) message.textContent = "This copy of Hallu was built without the deep engine’s models.";
  }

  function turn(on) {
    tick.checked = on;
    tick.dispatchEvent(new Event("input", { bubbles: true }));
  }

  installButton.addEventListener("click", async () => {
    download = new AbortController();
    installButton.disabled = true;
    message.textContent = "";
    const onProgress = ({ done, total }) =>
      progress.show({ label: `Downloading the models: ${megabytes(done)} of ${megabytes(total)}`, done, total });
    try {
      inMemory = !(await install({ onProgress, signal: download.signal })).stored;
      if (inMemory) message.textContent = "This browser will not store the models, so they last until you close the page.";
    } catch (error) {
      const why = download.signal.aborted ? "The download was cancelled." : error.message;
      message.textContent = `${why} The result is still the quick engine’s.`;
    }
    installButton.disabled = false;
    progress.hide();
    await redrawAll();
    if (installed) turn(true);
    (installed ? tick : installButton).focus();
  });

  removeButton.addEventListener("click", async () => {
    await remove();
    inMemory = false;
    await redrawAll();
    message.textContent = "The models were removed from this browser.";
    turn(false);
    installButton.focus();
  });

  controls.add(redraw);
  return { known: redraw(), engine: () => (installed && tick.checked ? "deep" : "quick") };
}
