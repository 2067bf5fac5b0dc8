// Says so if main.js never runs. It stands in the page itself, since a second file could fail with the first.
{
  const find = (selector) => document.querySelector(selector);
  const started = () => "state" in find(".status").dataset;
  const waiting = new AbortController();
  let tries = 0;

  const show = (engine, status) => {
    document.documentElement.dataset.engine = engine;
    find(".status").textContent = status;
    find("#failure").hidden = engine !== "failed";
  };

  const judge = () => {
    if (started()) return waiting.abort();
    find("#failure span").textContent = "Its script, main.js, did not load. Check your connection.";
    show("failed", "Not running");
  };

  const tryAgain = () => {
    const script = document.createElement("script");
    // A browser remembers that a module failed, by its address.
    Object.assign(script, { type: "module", src: `${find("script[type=module]").src}?try=${++tries}` });
    script.onload = script.onerror = judge;
    show("loading", "Starting on this device…");
    document.head.append(script);
  };

  const disown = () => {
    if (started()) return;
    const problems = find(".problems");
    problems.textContent = "Hallu is not running. The result below is the worked example, not yours.";
    problems.hidden = false;
    find(".result").ariaBusy = "true";
  };

  const { signal } = waiting;
  // Modules have run, or failed to, by this event.
  addEventListener("DOMContentLoaded", judge);
  addEventListener("DOMContentLoaded", () => location.hash.includes("?") && disown());
  addEventListener("input", disown, { signal });
  addEventListener("click", ({ target }) => target.matches("#failure button") && tryAgain(), { signal });
}
