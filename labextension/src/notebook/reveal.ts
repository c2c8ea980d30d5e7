/** Brings a place in an open notebook into view, and selects the match there. */
import { Cell, CodeCell, MarkdownCell } from '@jupyterlab/cells';
import { Notebook, NotebookPanel } from '@jupyterlab/notebook';

import { ignoreHeldKey } from '../heldkeys';
import { drawUpTo, unfold } from './expose';
import { IPassage, locate, locateInElement } from './locate';
import { shownPosition } from './outputs';
import { currentIndex } from './savedcells';
import { ITarget } from './target';

/** Cells around the target change height as they render, so keep it in view for a while. */
const SETTLE_STEPS = 20;
const STEP_MS = 75;
/** Rendered Markdown gets this long to show the match before its source is opened. */
const RENDER_STEPS = 6;
const PATIENCE_MS = 30_000;
const USER_EVENTS = ['wheel', 'pointerdown', 'keydown', 'touchstart'];

let latest: AbortController | null = null;

export async function reveal(panel: NotebookPanel, target: ITarget): Promise<void> {
  latest?.abort();
  const control = (latest = new AbortController());
  const { signal } = control;
  await Promise.all([panel.context.ready, panel.revealed]);
  if (signal.aborted || panel.isDisposed) {
    return;
  }
  const notebook = panel.content;
  const found = currentIndex(panel.context.model, target.cell, target.cellId);
  const index = found >= 0 ? found : Math.min(target.cell, notebook.widgets.length - 1);
  const cell = notebook.widgets[index];
  if (!cell) {
    return;
  }
  for (const type of USER_EVENTS) {
    document.addEventListener(type, () => control.abort(), { capture: true, signal });
  }
  ignoreHeldKey();
  notebook.mode = 'command';
  notebook.deselectAll();
  notebook.activeCellIndex = index;
  const deadline = Date.now() + PATIENCE_MS;
  let step = 0;
  while (step < SETTLE_STEPS && Date.now() < deadline && !signal.aborted && !cell.isDisposed) {
    drawUpTo(notebook, index);
    unfold(notebook, index);
    if (cell.isPlaceholder() || !cell.inViewport || cell.node.offsetHeight === 0) {
      // It rejects when a later scroll overtakes it, and the next turn tries again.
      notebook.scrollToItem(index, 'center').catch(() => undefined);
    } else {
      scrollTo(notebook, select(notebook, cell, target, step++ >= RENDER_STEPS));
    }
    await new Promise(resolve => setTimeout(resolve, STEP_MS));
  }
  control.abort();
}

/** Select what the target names, and return what is still to be scrolled into view. */
function select(
  notebook: Notebook,
  cell: Cell,
  { output, passage }: ITarget,
  hasRendered: boolean
): Element | Range | null {
  if (cell instanceof CodeCell && typeof output === 'number') {
    cell.outputHidden = false;
    const { index, linesBefore } = shownPosition(cell.model, output);
    const node = cell.outputArea.widgets[index]?.node ?? cell.node;
    const shifted = passage && { ...passage, line: passage.line + linesBefore };
    return (shifted && selectRendered(node, shifted)) ?? node;
  }
  if (!passage) {
    return cell.node;
  }
  cell.inputHidden = false;
  if (cell instanceof MarkdownCell && cell.rendered) {
    const range = selectRendered(cell.renderer.node, passage);
    if (range || !hasRendered || !cell.model.sharedModel.getSource().includes(passage.text)) {
      return range ?? cell.node;
    }
    cell.rendered = false; // The match is in a link's address, a formula or other markup.
  }
  return selectSource(notebook, cell, passage);
}

function selectRendered(element: Element, passage: IPassage): Range | null {
  const range = locateInElement(element, passage);
  if (range) {
    const { startContainer, startOffset, endContainer, endOffset } = range;
    window.getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  }
  return range;
}

function selectSource(notebook: Notebook, cell: Cell, passage: IPassage): Element | Range | null {
  const { editor } = cell;
  if (!editor) {
    return cell.node;
  }
  // The editor's own lines, as its offsets need not agree with a source that has CRLF.
  const lines = Array.from({ length: editor.lineCount }, (_, line) => editor.getLine(line));
  const offset = locate(lines.join('\n'), passage);
  const start = offset < 0 ? undefined : editor.getPositionAt(offset);
  const end = start && editor.getPositionAt(offset + passage.text.length);
  if (!start || !end) {
    return cell.node;
  }
  notebook.mode = 'edit';
  editor.focus();
  editor.setSelection({ start, end });
  const selection = window.getSelection();
  if (selection?.toString() === passage.text && cell.node.contains(selection.anchorNode)) {
    return selection.getRangeAt(0);
  }
  // The editor draws only the lines near the view.
  editor.revealSelection({ start, end });
  return null;
}

function scrollTo(notebook: Notebook, what: Element | Range | null): void {
  if (!what || what.getClientRects().length === 0) {
    return;
  }
  const inner = what instanceof Range ? what.startContainer.parentElement : null;
  for (let node = inner; node && node !== notebook.outerNode; node = node.parentElement) {
    centre(node, what); // Long lines and scrolled outputs have scroll bars of their own.
  }
  centre(notebook.outerNode, what);
}

/** Scroll a box, if need be, so that the thing is in its middle; or its top, if it is too tall. */
function centre(box: Element, what: Element | Range): void {
  const view = box.getBoundingClientRect();
  const { top, bottom, left, right, height } = what.getBoundingClientRect();
  const mustShow = height < view.height ? bottom : top + view.height / 2;
  if (top < view.top - 1 || mustShow > view.bottom + 1) {
    box.scrollTop += top - view.top - Math.max(0, (view.height - height) / 2);
  }
  if (what instanceof Range && (left < view.left - 1 || right > view.right + 1)) {
    box.scrollLeft += left - view.left - view.width / 3;
  }
}
