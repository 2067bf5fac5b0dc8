// A progress bar with a Cancel button.

export function progressBar(box, onCancel) {
  const bar = box.querySelector("progress");
  box.querySelector("button").addEventListener("click", onCancel);
  return {
    /** With no total, the bar only shows that work goes on. */
    show({ label, done, total }) {
      box.hidden = false;
      box.querySelector("span").textContent = label;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
    hide() {
      box.hidden = true;
    },
  };
}
