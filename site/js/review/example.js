// The worked example goes as a whole, so that no part of it can pass for the user's answer or evidence.

/** `areas` are the text areas that it fills, and `note` says that it is invented. */
export function workedExample(areas, note) {
  const isWhole = (area) => area.value === area.defaultValue;
  // To try a change to the example is not to replace it.
  const isLeft = (area) => area.defaultValue.split(/(?<=\.)\s+/).some((part) => area.value.includes(part));

  /** What the user has changed is theirs, and stays. */
  function drop() {
    if (note.hidden) return;
    for (const area of areas.filter(isWhole)) area.value = "";
    note.hidden = true;
  }

  const dropIfReplaced = () => areas.every(isLeft) || drop();
  for (const area of areas) {
    area.addEventListener("paste", () => !note.hidden && isWhole(area) && area.select());
    area.addEventListener("input", dropIfReplaced);
  }
  // It may have been typed over while the page was loading.
  dropIfReplaced();

  return { drop, isShown: () => !note.hidden, show: (shown) => (note.hidden = !shown) };
}
