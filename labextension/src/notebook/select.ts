/** Finds a target within its cell, once that cell is on the page. */
import { Cell, CodeCell, MarkdownCell } from '@jupyterlab/cells';
import { Notebook } from '@jupyterlab/notebook';

import { exposeOutput } from './expose';
import { IPassage, locate } from './locate';
import { shownPosition } from './outputs';
import { locateInElement, onlyFormula, unfoldJson } from './rendered';
import { ITarget } from './target';

export interface IPlace {
  /** What to scroll into view now; null if that has been seen to. */
  extent(): Element | Range | null;
  /** Take the keyboard's focus, and select the match if there is one. */
  select(): void;
  /** False while a match is sought, and once the page has replaced the one found. */
  isFound(): boolean;
}

/** `hasRendered`: the cell has had time to render, so what is not shown by now will not be. */
export function findPlace(
  notebook: Notebook,
  cell: Cell,
  { output, passage }: ITarget,
  hasRendered: boolean
): IPlace {
  if (cell instanceof CodeCell && typeof output === 'number') {
    const { index, linesBefore } = shownPosition(cell.model, output);
    const node = exposeOutput(cell, index) ?? cell.node;
    if (!passage) {
      return onPage(cell, node, node !== cell.node);
    }
    const range =
      locateInElement(node, { ...passage, line: passage.line + linesBefore }) ?? onlyFormula(node);
    if (!range) {
      unfoldJson(node, passage);
    }
    return onPage(cell, range ?? node, range !== null);
  }
  if (!passage) {
    return onPage(cell, cell.node, true);
  }
  cell.inputHidden = false;
  if (cell instanceof MarkdownCell && cell.rendered) {
    const source = cell.model.sharedModel.getSource().replace(/\r\n/g, '\n');
    const span = locate(source, passage);
    const whole = span && { ...passage, text: source.slice(span.start, span.end), end: undefined };
    const { node } = cell.renderer;
    const range = node.isConnected ? locateInElement(node, whole ?? passage) : null;
    if (range || !span || !hasRendered || !node.hasChildNodes()) {
      return onPage(cell, range ?? cell.node, range !== null);
    }
    cell.rendered = false; // The match is in a link's address, a formula or other markup.
  }
  return inEditor(notebook, cell, passage) ?? onPage(cell, cell.node, false);
}

function onPage(cell: Cell, what: Element | Range, isFound: boolean): IPlace {
  const text = what instanceof Range ? what.toString() : '';
  return {
    extent: () => what,
    select: () => {
      cell.node.focus({ preventScroll: true });
      if (what instanceof Range) {
        const { startContainer, startOffset, endContainer, endOffset } = what;
        getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
      } else {
        getSelection()?.removeAllRanges();
      }
    },
    isFound: () =>
      isFound &&
      (what instanceof Range ? !what.collapsed && what.toString() === text : what.isConnected)
  };
}

function inEditor(notebook: Notebook, cell: Cell, passage: IPassage): IPlace | null {
  const { editor } = cell;
  if (!editor?.host.isConnected) {
    return null;
  }
  // The editor's own lines, as its offsets need not agree with a source that has CRLF.
  const lines = Array.from({ length: editor.lineCount }, (_, line) => editor.getLine(line));
  const span = locate(lines.join('\n'), passage);
  const start = span && editor.getPositionAt(span.start);
  const end = span && editor.getPositionAt(span.end);
  if (!start || !end) {
    return null;
  }
  return {
    extent: () => {
      const selection = getSelection();
      if (selection?.isCollapsed === false && editor.host.contains(selection.anchorNode)) {
        return selection.getRangeAt(0);
      }
      // The editor draws only the lines near the view.
      editor.revealSelection({ start, end });
      return null;
    },
    select: () => {
      notebook.mode = 'edit';
      editor.focus();
      editor.setSelection({ start, end });
    },
    isFound: () => true
  };
}
