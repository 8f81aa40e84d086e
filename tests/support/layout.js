// Run in a page: what a user could not see, reach or operate there, in words.
() => {
  const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [tabindex]";
  // Text and pictures that have two dimensions of their own, and hold no control.
  const MAY_SCROLL_SIDEWAYS = "pre, textarea, input, select, .tileset, .import-panes section > div";
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (selector) =>
    [...scope.querySelectorAll(selector)].filter((each) => each.checkVisibility() && each.getClientRects().length);
  const nameOf = (each) =>
    `${each.localName}.${each.getAttribute("class") ?? ""} "${(each.ariaLabel ?? each.textContent).trim().slice(0, 30)}"`;
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  const faults = [];

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const each of [scope, ...shown("*")]) {
    const style = getComputedStyle(each);
    if (scrolls(style.overflowX) && each.scrollWidth > each.clientWidth + 1 && !each.matches(MAY_SCROLL_SIDEWAYS))
      faults.push(`${nameOf(each)} scrolls sideways`);
    const isPointedAt = style.cursor === "pointer" && getComputedStyle(each.parentElement).cursor !== "pointer";
    if (isPointedAt && !each.closest(`${CONTROLS}, label`)) faults.push(`${nameOf(each)} needs a pointer`);
  }

  function placeFault(control) {
    let box = control.getBoundingClientRect();
    const { left, right } = box;
    if (left < -1 || right > innerWidth + 1) return "is off the screen";
    if (control.matches("input:not([type=checkbox], [type=radio]), select, textarea") && box.width < 28)
      return "is a sliver";
    for (let outer = control.parentElement; outer !== scope.parentElement; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      if (style.overflowX === "visible" && style.contain !== "strict") continue;
      const around = outer.getBoundingClientRect();
      // Words may end in an ellipsis, so long as they start in view.
      const end = style.textOverflow === "ellipsis" ? left + 12 : right;
      if (left < around.left - 1 || Math.min(end, right) > around.right + 1) return `is cut off by ${nameOf(outer)}`;
      if (scrolls(style.overflowY) && around.height < Math.min(24, box.height))
        return `is squeezed out of ${nameOf(outer)}`;
      if (scrolls(style.overflowY)) box = around;
      else if (box.top < around.top - 2 || box.bottom > around.bottom + 2) return `is cut off by ${nameOf(outer)}`;
    }
    return box.bottom > Math.max(innerHeight, document.documentElement.scrollHeight - scrollY) + 1
      ? "is below the screen"
      : null;
  }

  /** A map that has spilt out of its place, over a field. */
  function coverOf(control) {
    if (!control.matches("input, select")) return null;
    const { left, top, width, height } = control.getBoundingClientRect();
    const stack = document.elementsFromPoint(left + width / 2, top + height / 2);
    return stack.includes(control) && stack[0].localName === "canvas" ? stack[0] : null;
  }

  for (const control of shown(CONTROLS)) {
    const fault = placeFault(control);
    if (fault) faults.push(`${nameOf(control)} ${fault}`);
    const cover = coverOf(control);
    if (cover) faults.push(`${nameOf(control)} is covered by ${nameOf(cover)}`);
    if (control.tabIndex < 0 && !control.disabled) faults.push(`${nameOf(control)} is skipped by Tab`);
  }
  return [...new Set(faults)];
};
