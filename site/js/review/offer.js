// Under a result that rests on words alone, offers the deep engine by working the form's own control.

export function deepOffer(band, control) {
  const button = band.querySelector("button");
  const install = control.querySelector("[data-deep=install]");
  const tick = control.querySelector("[name=engine]");

  button.addEventListener("click", () => {
    const real = install.hidden ? tick : install;
    real.focus();
    real.click();
  });

  return (byWords, deepIsOn) => {
    const available = !control.hidden && !(install.hidden && tick.parentElement.hidden);
    const size = install.hidden ? "" : (install.textContent.match(/\(.*\)/)?.[0] ?? "");
    band.hidden = !byWords || deepIsOn;
    button.hidden = band.querySelector("span").hidden = !available;
    button.textContent = `Read for meaning ${size}`;
  };
}
