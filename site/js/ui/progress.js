// A progress bar with a Cancel button. It waits a moment before it shows, so that quick work moves nothing.

const SLOW_MS = 500;

export function progressBar(box, onCancel) {
  const bar = box.querySelector("progress");
  let timer;
  box.querySelector("button").addEventListener("click", onCancel);
  return {
    /** With no total, the bar only shows that work goes on. */
    show({ label, done, total }) {
      timer ??= setTimeout(() => (box.hidden = false), SLOW_MS);
      box.querySelector("span").textContent = label;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
    hide() {
      timer = clearTimeout(timer);
      box.hidden = true;
    },
    hasFocus: () => box.contains(document.activeElement),
  };
}
