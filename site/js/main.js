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
  ready: "Running on this device",
  failed: "Not running",
};
let open;
let running = false;
let savedForOffline = false;

function setEngine(state) {
  root.dataset.engine = state;
  document.querySelector(".status").textContent = STATUS[running ? "ready" : state];
}

async function compute() {
  if (!running) return;
  const name = open;
  setEngine("loading");
  await views[name]?.refresh();
  if (!running || name !== open) return;
  setEngine("ready");
  if (!savedForOffline) goOffline(() => (document.getElementById("update").hidden = false));
  savedForOffline = true;
}

// Only the open view is in the document. The others keep what was typed in them while they are out of it.
function route() {
  const link = readLink([...sections.keys()]);
  const section = sections.get(link.view);
  const moved = open !== undefined && open !== link.view;
  open = link.view;
  section.hidden = false;
  if (stage.children.length > 1 || stage.firstElementChild !== section) stage.replaceChildren(section);
  restoreChoices(section, link, views[open]?.arrange);
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    tab.ariaCurrent = tab.hash === `#${open}` ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · ${title}`;
  }
  if (moved) section.querySelector("h1").focus();
  compute();
}

root.classList.toggle("embedded", new URLSearchParams(location.search).has("embed"));
addEventListener("hashchange", route);
stage.addEventListener("input", (event) => {
  if (event.target.matches("[data-link]")) writeLink(sections.get(open));
});
// A file dropped beside its target would replace the page, and what was typed with it.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
failure.querySelector("button").addEventListener("click", () => restart());
prepareForPrint();
route();

onState((state, why) => {
  running = state === "running";
  failure.hidden = state !== "failed";
  failure.querySelector("span").textContent = why ?? "";
  if (running) compute();
  else setEngine(state);
});
