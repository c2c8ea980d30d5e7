import { IMatch } from '../client/types';

/** A match with what surrounds it, to tell it from other occurrences of the same text. */
export interface IPassage {
  before: string;
  text: string;
  after: string;
  line: number;
  /** In code points. */
  column: number;
}

export function passageOf({ snippet, ranges, line, column }: IMatch): IPassage | undefined {
  const [start, end] = ranges[0] ?? [0, 0];
  const points = Array.from(snippet);
  const text = points.slice(start, end).join('');
  const [before, after] = [points.slice(0, start).join(''), points.slice(end).join('')];
  return text ? { before, text, after, line, column: column + start } : undefined;
}

/**
 * The offset of the passage in a text, or -1.
 *
 * The text may have been edited or rendered since it was indexed, so take the occurrence whose
 * surroundings agree best, and among equals the nearest.
 */
export function locate(content: string, passage: IPassage): number {
  const { before, text, after } = passage;
  const expected = offsetOf(content, passage.line, passage.column);
  let best = { offset: -1, agreement: -1 };
  for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + 1)) {
    const agreement =
      countWhile(before.length, n => content[at - 1 - n] === before[before.length - 1 - n]) +
      countWhile(after.length, n => content[at + text.length + n] === after[n]);
    const isNearer = Math.abs(at - expected) < Math.abs(best.offset - expected);
    if (agreement > best.agreement || (agreement === best.agreement && isNearer)) {
      best = { offset: at, agreement };
    }
  }
  return best.offset;
}

/** The passage among the rendered text of an element. */
export function locateInElement(element: Element, passage: IPassage): Range | null {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (
      !walker.currentNode.parentElement?.closest('style, script, mjx-container, .jp-OutputPrompt')
    ) {
      nodes.push(walker.currentNode as Text);
    }
  }
  const start = locate(nodes.map(node => node.data).join(''), passage);
  if (start < 0) {
    return null;
  }
  const end = start + passage.text.length;
  const range = document.createRange();
  let offset = 0;
  for (const node of nodes) {
    if (offset <= start && start < offset + node.length) {
      range.setStart(node, start - offset);
    }
    if (offset < end && end <= offset + node.length) {
      range.setEnd(node, end - offset);
    }
    offset += node.length;
  }
  return range;
}

function countWhile(limit: number, holds: (count: number) => boolean): number {
  let count = 0;
  while (count < limit && holds(count)) {
    count++;
  }
  return count;
}

function offsetOf(content: string, line: number, column: number): number {
  const lines = content.split('\n', line + 1);
  const start = Array.from(lines[line] ?? '').slice(0, column);
  return [...lines.slice(0, line), start.join('')].join('\n').length;
}
