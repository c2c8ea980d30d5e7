/** Brings a place in an open notebook into view, and holds it there while the notebook renders. */
import { NotebookPanel } from '@jupyterlab/notebook';

import { ignoreHeldKey } from '../heldkeys';
import { drawAround, followUser, isDrawnAbove } from './drawing';
import { unfold } from './expose';
import { LandingNotices } from './notices';
import { currentIndex } from './savedcells';
import { scrollTo } from './scroll';
import { findPlace, IPlace } from './select';
import { ITarget } from './target';

const STEP_MS = 75;
/** Cells around the target change height as they render, so keep it in view for a while. */
const SETTLE_STEPS = 20;
/** Rendered Markdown gets this long to show the match before its source is opened. */
const RENDER_STEPS = 6;
/** For the cell to appear, and for the match to appear in it. A busy page takes longer steps. */
const PATIENCE_STEPS = 100;

let latest: AbortController | null = null;

export async function reveal(
  panel: NotebookPanel,
  target: ITarget,
  notices: LandingNotices
): Promise<void> {
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  const user = watchUser(panel, signal);
  await Promise.all([panel.context.ready, panel.revealed]);
  if (signal.aborted || panel.isDisposed) {
    return;
  }
  const notebook = panel.content;
  const index = currentIndex(panel.context.model, target.cell, target.cellId);
  const cell = notebook.widgets[index];
  if (!cell) {
    return notices.cellIsGone(target);
  }
  ignoreHeldKey();
  notebook.mode = 'command';
  notebook.deselectAll();
  notebook.activeCellIndex = index;
  followUser(notebook);

  let place: IPlace | undefined;
  let [waited, shown] = [0, 0];
  let needsFocus = true;
  const endWait = notices.waiting(target);
  const step = (): boolean => {
    drawAround(notebook, index);
    unfold(notebook, index);
    if (cell.isPlaceholder() || !cell.inViewport || cell.node.offsetHeight === 0) {
      // It rejects when a later scroll overtakes it, and the next step tries again.
      notebook.scrollToItem(index, 'center').catch(() => undefined);
      needsFocus = true;
      return ++waited < PATIENCE_STEPS;
    }
    endWait();
    const isNew = !place?.isFound();
    place = isNew || !place ? findPlace(notebook, cell, target, shown >= RENDER_STEPS) : place;
    if (document.querySelector('.jp-Dialog')) {
      // Such as Select Kernel. It keeps the focus, so select once it has closed.
      needsFocus = true;
      shown = Math.min(shown, RENDER_STEPS);
    } else if (!user.isElsewhere) {
      // While a notebook opens, the application gives the focus to its top.
      const focused = document.activeElement;
      const isOurs = focused === document.body || panel.node.contains(focused);
      if (needsFocus || (isOurs && (isNew || !cell.node.contains(focused)))) {
        place.select();
      }
      needsFocus = false;
    }
    const extent = place.extent();
    if (extent) {
      scrollTo(notebook.outerNode, extent);
    }
    user.hasLanded ||= !needsFocus && (place.isFound() || shown >= RENDER_STEPS);
    if (++shown === RENDER_STEPS + 1) {
      notices.explainHiddenOutput(cell, target);
    }
    return (
      shown < (place.isFound() ? SETTLE_STEPS : PATIENCE_STEPS) || !isDrawnAbove(notebook, index)
    );
  };

  const isWanted = () => !signal.aborted && !cell.isDisposed && !user.hasTakenOver;
  try {
    while (isWanted() && (!panel.isVisible || step())) {
      await new Promise(resolve => setTimeout(resolve, STEP_MS));
    }
  } finally {
    endWait();
  }
  if (waited >= PATIENCE_STEPS) {
    notices.gaveUp(target, () => void reveal(panel, target, notices));
  } else if (shown > 0 && shown <= RENDER_STEPS && !cell.isDisposed) {
    notices.explainHiddenOutput(cell, target);
  }
}

/** What the user has done since asking. A scroll while waiting does not call the jump off. */
function watchUser(panel: NotebookPanel, signal: AbortSignal) {
  const user = { hasLanded: false, hasTakenOver: false, isElsewhere: false };
  const onEvent = (event: Event) => {
    if (event.target instanceof Element && event.target.closest('.jp-Dialog')) {
      if (event instanceof KeyboardEvent && event.key === 'Enter' && !user.hasTakenOver) {
        ignoreHeldKey(); // The dialog gives the focus back to the selected match.
      }
    } else if (user.hasLanded) {
      user.hasTakenOver = true;
    } else if (event.type !== 'wheel') {
      const isInside = event.target instanceof Node && panel.node.contains(event.target);
      user.hasTakenOver ||= isInside && panel.isRevealed;
      // Keys that are being typed somewhere must not land on a selected match.
      user.isElsewhere ||= !isInside && event.target !== document.body;
      user.hasLanded = user.isElsewhere && panel.isRevealed;
    }
  };
  for (const type of ['wheel', 'pointerdown', 'keydown']) {
    document.addEventListener(type, onEvent, { capture: true, passive: true, signal });
  }
  return user;
}
