/** Scroll every box from the thing up to `outer`, as long lines and outputs have their own bars. */
export function scrollTo(outer: Element, what: Element | Range): void {
  if (what.getClientRects().length === 0) {
    return;
  }
  let shown = what;
  let box = (what instanceof Range ? what.startContainer : what).parentElement;
  for (; box && box !== outer; box = box.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(box).overflow)) {
      centre(box, shown);
      if (shown.getBoundingClientRect().height > box.clientHeight) {
        shown = box;
      }
    }
  }
  centre(outer, shown);
}

/** Scroll a box, if need be, so that the thing is in its middle; or its top, if it is too tall. */
function centre(box: Element, what: Element | Range): void {
  const view = box.getBoundingClientRect();
  const { top, bottom, left, right, height, width } = what.getBoundingClientRect();
  const mustShow = height < view.height ? bottom : top + view.height / 2;
  if (top < view.top - 1 || mustShow > view.bottom + 1) {
    box.scrollTop += top - view.top - Math.max(0, (view.height - height) / 2);
  }
  if (what instanceof Range && (left < view.left - 1 || right > view.right + 1)) {
    box.scrollLeft += left - view.left - Math.max(0, (view.width - width) / 3);
  }
}
