/** Ways to show what a notebook hides. */
import { CodeCell, MarkdownCell } from '@jupyterlab/cells';
import { Notebook, NotebookActions } from '@jupyterlab/notebook';

/** Outputs shown past the one sought. */
const OUTPUTS_BELOW = 10;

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
