// The page's entry: starts Python, shows the view that the address names, and reports the engine's state.

import { onState, restart, start } from "./engine.js";
import { goOffline } from "./offline.js";
import { readLink, restoreChoices, writeLink } from "./ui/link.js";
import { prepareForPrint } from "./ui/print.js";
import { checkView } from "./views/check.js";
import { estimateView } from "./views/estimate.js";
import { measureView } from "./views/measure.js";

start();

const root = document.documentElement;
const stage = document.getElementById("stage");
const failure = document.getElementById("failure");
const status = document.querySelector(".status");
const sections = new Map([...stage.children].map((section) => [section.dataset.view, section]));
const title = document.title;

const check = checkView(sections.get("check"));
const views = {
  estimate: estimateView(sections.get("estimate")),
  check,
  measure: measureView(sections.get("measure"), check.openRow),
};
const STATUS = {
  loading: "Starting on this device…",
  running: "Running on this device",
  failed: "Not running",
};
const scrolled = new Map();
let open;
let engine;
let savedForOffline = false;

// "ready" promises more than a running Python: what is on show belongs to the inputs as they are now.
function markEngine() {
  const ready = engine === "running" && !stage.querySelector("[data-pending]");
  root.dataset.engine = ready ? "ready" : engine === "failed" ? "failed" : "loading";
  if (!ready || savedForOffline) return;
  savedForOffline = true;
  goOffline(() => (document.getElementById("update").hidden = false));
}

// Only the open view is in the document. The others keep what was typed in them while they are out of it.
function route() {
  const link = readLink([...sections.keys()]);
  const section = sections.get(link.view);
  const moved = open !== undefined && open !== link.view;
  if (moved) scrolled.set(open, scrollY);
  open = link.view;
  section.hidden = false;
  if (stage.children.length > 1 || stage.firstElementChild !== section) stage.replaceChildren(section);
  restoreChoices(section, link, views[open]?.arrange);
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    tab.ariaCurrent = tab.hash === `#${open}` ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · ${title}`;
  }
  if (moved) {
    section.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, scrolled.get(open) ?? 0);
  }
  // A link's choices are not the worked example's, so that must not pass for their result while Python starts.
  if (engine === "running" || link.choices.size) views[open]?.refresh();
  markEngine();
}

root.classList.toggle("embedded", new URLSearchParams(location.search).has("embed"));
// Methods is a page of its own for readers without JavaScript. Going there would lose what was typed here.
document.querySelector(".masthead nav a:last-child").href = "#methods";
addEventListener("hashchange", route);
const changes = { subtree: true, childList: true, attributeFilter: ["data-pending"] };
new MutationObserver(markEngine).observe(stage, changes);
stage.addEventListener("input", (event) => {
  if (event.target.matches("[data-link]")) writeLink(sections.get(open));
});
// A file dropped beside its target would replace the page, and what was typed with it.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
failure.querySelector("button").addEventListener("click", () => restart());
// Each view goes back to where it was left, however it is reached.
history.scrollRestoration = "manual";
prepareForPrint();
route();

onState((state, why) => {
  engine = status.dataset.state = state;
  status.textContent = STATUS[state];
  failure.hidden = state !== "failed";
  failure.querySelector("span").textContent = why ?? "";
  if (state === "running") views[open]?.refresh();
  markEngine();
});
