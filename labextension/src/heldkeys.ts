/**
 * A key that opens or closes something moves the focus, often to a cell with a match selected.
 * If it is still down, its repeats would type over that match.
 */
const OURS = '.nbx-Widget, .nbx-QuickLookDialog';
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];

let isIgnoring = false;

/** Drop the repeats of whatever key is down now. Call it before moving the focus. */
export function ignoreHeldKey(): void {
  isIgnoring = true;
}

export function watchHeldKeys(): void {
  window.addEventListener('keydown', onKeyDown, true);
}

function onKeyDown(event: KeyboardEvent): void {
  if (MODIFIERS.includes(event.key)) {
    return;
  }
  isIgnoring = opensOrCloses(event) || (isIgnoring && event.repeat);
  if (isIgnoring && event.repeat) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

function opensOrCloses({ key, target }: KeyboardEvent): boolean {
  return (
    target instanceof Element &&
    target.closest(OURS) !== null &&
    (key === 'Enter' || key === 'Escape' || (key === ' ' && !target.matches('input, textarea')))
  );
}
