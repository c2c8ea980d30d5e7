/** Ways to get a cell onto the page. */
import { MarkdownCell } from '@jupyterlab/cells';
import { Notebook, NotebookActions } from '@jupyterlab/notebook';

/** Cells after the target, so that it can be scrolled to the middle of the view. */
const CELLS_BELOW = 5;
const SLICE_MS = 300;

/**
 * Unless it windows fully, JupyterLab adds cells to the page from the top, in idle moments, and
 * cannot scroll to one before its turn: ten seconds in a long notebook. Add them sooner, in the
 * same way and order. One call does a slice of the work.
 */
export function drawUpTo(notebook: Notebook, index: number): void {
  if (notebook.notebookConfig.windowingMode === 'full') {
    return;
  }
  const end = performance.now() + SLICE_MS;
  for (const [position, cell] of notebook.widgets.slice(0, index + 1 + CELLS_BELOW).entries()) {
    if (cell.isPlaceholder() && !cell.isAttached && performance.now() < end) {
      cell.dataset.windowedListIndex = `${position}`;
      notebook.layout.insertWidget(position, cell);
    }
  }
}

/** Open the folded heading that hides a cell. JupyterLab's `expandParent` misses plain Markdown. */
export function unfold(notebook: Notebook, index: number): void {
  if (notebook.widgets[index]?.isHidden) {
    const heading = notebook.widgets.slice(0, index).findLast(cell => !cell.isHidden);
    if (heading instanceof MarkdownCell) {
      NotebookActions.setHeadingCollapse(heading, false, notebook);
    }
  }
}
