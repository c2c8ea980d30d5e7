/**
 * Edits cell sources within a notebook's JSON text, and leaves every other character alone.
 *
 * Parsing and writing it again would turn 1.0 into 1, round long integers and change the layout.
 */
import { findNodeAtLocation, Node, parseTree } from 'jsonc-parser';

import { applyEdits, byCell, IEdit } from './edits';
import { Skip } from './types';

interface INotebookJson {
  cells: { source?: string | string[] }[];
}

/** After each character at which Python's `splitlines`, and so nbformat, ends a line. */
const LINE_ENDS = /(?<=[\n\v\f\x1c-\x1e\x85\u2028\u2029]|\r(?!\n))/;

export function isIpynb(path: string): boolean {
  return path.endsWith('.ipynb');
}

export function sourcesOf(json: string): string[] {
  try {
    return (JSON.parse(json) as INotebookJson).cells.map(({ source = '' }) =>
      [source].flat().join('')
    );
  } catch {
    throw new Skip('damaged');
  }
}

/** Edits of the cells, as edits of the file's text. */
export function inJson(json: string, edits: IEdit[]): IEdit[] {
  const wanted = applyEdits(sourcesOf(json), edits).texts;
  const root = parseTree(json);
  const result = [...byCell(edits).keys()].map(cell => {
    const node = root && findNodeAtLocation(root, ['cells', cell, 'source']);
    if (!node) {
      throw new Skip('damaged');
    }
    const text = encode(json, node, wanted[cell]!);
    return { cell: 0, start: node.offset, end: node.offset + node.length, text };
  });
  // With a key given twice, the two parsers would not mean the same cell.
  const written = sourcesOf(applyEdits([json], result).texts[0]!);
  if (written.some((source, cell) => source !== wanted[cell])) {
    throw new Skip('damaged');
  }
  return result;
}

/** A source in the manner of the node that it replaces, with the old spelling of each old line. */
function encode(json: string, node: Node, source: string): string {
  const old = node.children ?? [];
  const [first, second, last] = [old[0], old[1], old.at(-1)];
  if (node.type === 'string') {
    return JSON.stringify(source);
  } else if (!first || !last || !source) {
    return JSON.stringify(source ? source.split(LINE_ENDS) : []);
  }
  const end = ({ offset, length }: Node) => offset + length;
  const spellings = new Map(old.map(line => [line.value, json.slice(line.offset, end(line))]));
  const opening = json.slice(node.offset, first.offset);
  const comma = second ? json.slice(end(first), second.offset) : `,${opening.slice(1)}`;
  const lines = source.split(LINE_ENDS).map(line => spellings.get(line) ?? JSON.stringify(line));
  return opening + lines.join(comma) + json.slice(end(last), end(node));
}
