/**
 * Unless it windows fully, JupyterLab adds cells to the page from the top, in idle moments, and
 * cannot scroll to one before its turn: ten seconds in a long notebook. These add cells out of
 * turn, in the same way. They touch the page alone, never the notebook's model.
 */
import { Notebook } from '@jupyterlab/notebook';

/** On each side of a cell: enough to fill the view. */
const NEIGHBOURS = 8;
/** A mode that is not known to work so is left to itself. */
const MODES_THAT_DRAW_IN_TURN = ['defer', 'contentVisibility'];

const followed = new WeakSet<Notebook>();

export function drawAround(notebook: Notebook, index: number): void {
  if (!drawsInTurn(notebook)) {
    return;
  }
  const { layout, widgets } = notebook;
  for (let position = index - NEIGHBOURS; position <= index + NEIGHBOURS; position++) {
    const cell = widgets[position];
    if (cell?.isPlaceholder() && !cell.isAttached) {
      // The page is ordered by this number, and the layout by where it is told to insert.
      cell.dataset.windowedListIndex = `${position}`;
      const drawn = new Set(layout.widgets);
      layout.insertWidget(widgets.slice(0, position).filter(one => drawn.has(one)).length, cell);
    }
  }
}

/** Until then, each cell that is added pushes this one down. */
export function isDrawnAbove(notebook: Notebook, index: number): boolean {
  return (
    !drawsInTurn(notebook) ||
    !notebook.widgets.some((cell, position) => position < index && cell.isPlaceholder())
  );
}

/**
 * Draw wherever the user goes next. A cell that is added, moved or stepped to would otherwise
 * wait for its turn too, unseen, and what is typed into it would be lost.
 */
export function followUser(notebook: Notebook): void {
  if (followed.has(notebook)) {
    return;
  }
  followed.add(notebook);
  const drawEarly = (index: number) => {
    if (!notebook.isDisposed && !isDrawnAbove(notebook, index - NEIGHBOURS)) {
      drawAround(notebook, index);
    }
  };
  // With the notebook as the receiver, these end when it is closed.
  notebook.model?.cells.changed.connect((_, { newIndex }) => drawEarly(newIndex), notebook);
  notebook.activeCellChanged.connect(
    // It also changes in the middle of an edit, before the cells are numbered anew.
    () => queueMicrotask(() => drawEarly(notebook.activeCellIndex)),
    notebook
  );
  const onScroll = () => {
    notebook.toggleClass('nbx-mod-drawing', !isDrawnAbove(notebook, notebook.widgets.length));
    edgesNearView(notebook).forEach(drawEarly);
  };
  notebook.outerNode.addEventListener('scroll', onScroll, { passive: true });
}

function drawsInTurn(notebook: Notebook): boolean {
  return MODES_THAT_DRAW_IN_TURN.includes(notebook.notebookConfig.windowingMode);
}

/** The drawn cells within a screen of the view that are next to one that is not drawn. */
function edgesNearView({ outerNode, widgets }: Notebook): number[] {
  return [...widgets.keys()].filter(index => {
    const [before, cell, after] = [widgets[index - 1], widgets[index], widgets[index + 1]];
    if (!cell?.isAttached || !(before?.isPlaceholder() || after?.isPlaceholder())) {
      return false;
    }
    const [view, box] = [outerNode.getBoundingClientRect(), cell.node.getBoundingClientRect()];
    return box.bottom > view.top - view.height && box.top < view.bottom + view.height;
  });
}
