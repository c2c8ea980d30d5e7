/** Ways to get a cell onto the page. */
import { CodeCell, MarkdownCell } from '@jupyterlab/cells';
import { Notebook, NotebookActions } from '@jupyterlab/notebook';

/** On each side of the target: enough to fill the view. */
const NEIGHBOURS = 8;
/** Outputs shown past the one sought. */
const OUTPUTS_BELOW = 10;

/**
 * Unless it windows fully, JupyterLab adds cells to the page from the top, in idle moments, and
 * cannot scroll to one before its turn: ten seconds in a long notebook. Add the target and its
 * neighbours out of turn, in the same way. The layout puts each in its place by its index.
 */
export function drawAround(notebook: Notebook, index: number): void {
  if (notebook.notebookConfig.windowingMode === 'full') {
    return;
  }
  for (let position = index - NEIGHBOURS; position <= index + NEIGHBOURS; position++) {
    const cell = notebook.widgets[position];
    if (cell?.isPlaceholder() && !cell.isAttached) {
      cell.dataset.windowedListIndex = `${position}`;
      notebook.layout.insertWidget(position, cell);
    }
  }
}

/** Until then, each cell that is added pushes this one down. */
export function isDrawnAbove(notebook: Notebook, index: number): boolean {
  return (
    notebook.notebookConfig.windowingMode === 'full' ||
    !notebook.widgets.slice(0, index).some(cell => cell.isPlaceholder())
  );
}

/** Show an output that is collapsed, or past the number that JupyterLab shows unasked. */
export function exposeOutput(cell: CodeCell, index: number): Element | undefined {
  cell.outputHidden = false;
  const area = cell.outputArea;
  if (index >= area.maxNumberOutputs && area.widgets.length > area.maxNumberOutputs) {
    area.maxNumberOutputs = index + OUTPUTS_BELOW;
  }
  return area.widgets[index]?.node;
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
