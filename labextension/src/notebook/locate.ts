/** Finds a match of the index in what the notebook holds or shows now. */
import { IMatch } from '../client/types';

/** A match with what surrounds it, to tell it from other occurrences of the same text. */
export interface IPassage {
  before: string;
  /** The snippet's own characters, which may differ from the query's in case and accents. */
  text: string;
  after: string;
  line: number;
  /** In code points. */
  column: number;
  /** Where the match ends, if it runs on past `text` into later lines. */
  end?: { linesOn: number; column: number };
}

/** Offsets in UTF-16 units. */
export interface ISpan {
  start: number;
  end: number;
}

export function passageOf(match: IMatch): IPassage | undefined {
  const { snippet, ranges, line, column } = match;
  const [start, end] = ranges.at(match.end ? -1 : 0) ?? [0, 0];
  const points = Array.from(snippet);
  const text = points.slice(start, end).join('');
  const [before, after] = [points.slice(0, start).join(''), points.slice(end).join('')];
  const runsOn = match.end && { end: { linesOn: match.end.line - line, column: match.end.column } };
  return text ? { before, text, after, line, column: column + start, ...runsOn } : undefined;
}

/** The passage in a text that has the same lines as the indexed one, or had before an edit. */
export function locate(content: string, passage: IPassage): ISpan | null {
  const start = bestOffset(content, passage, offsetOf(content, passage.line, passage.column));
  if (start < 0) {
    return null;
  }
  const { end, text } = passage;
  const length = end ? offsetOf(content.slice(start), end.linesOn, end.column) : 0;
  return { start, end: start + Math.max(length, text.length) };
}

/**
 * The passage in rendered text. Rendering changes the spaces: HTML collapses them and puts none
 * between table cells. It also drops Markdown's markup, so at last only letters are compared.
 */
export function locateRendered(content: string, passage: IPassage): ISpan | null {
  const { before, text, after } = passage;
  if (content.includes(before + text + after)) {
    return locate(content, passage);
  }
  const bare = { before: unmarked(before), text: unmarked(text), after: unmarked(after) };
  return (
    locateAmong(/\S+/gu, content, passage) ??
    (bare.text.match(WORDS)?.length === 1 && bare.text === text && !/[*_`]/.test(text)
      ? null // `\alpha` or `<b>` is not the word beside it.
      : locateAmong(WORDS, content, { ...passage, ...bare }))
  );
}

const WORDS = /[\p{L}\p{N}\p{M}]+/gu;

/** Without the markup that holds letters: links' addresses, tags and entities. */
function unmarked(markdown: string): string {
  return markdown.replace(
    /\]\((?:[^()]|\([^()]*\))*\)|\]\[[^[\]]*\]|<\/?[a-z][^<>]*>|&#?\w+;/gi,
    ''
  );
}

/** Compare only the characters that `kept` matches. */
function locateAmong(kept: RegExp, content: string, passage: IPassage): ISpan | null {
  const reduce = (text: string) => text.match(kept)?.join('') ?? '';
  const [before, text, after] = [
    reduce(passage.before),
    reduce(passage.text),
    reduce(passage.after)
  ];
  const expected = reduce(content.slice(0, offsetOf(content, passage.line, passage.column))).length;
  const start = text ? bestOffset(reduce(content), { before, text, after }, expected) : -1;
  if (start < 0) {
    return null;
  }
  const span = { start: 0, end: 0 };
  let passed = 0;
  for (const { 0: run, index } of content.matchAll(kept)) {
    if (passed <= start) {
      span.start = index + start - passed;
    }
    span.end = index + start + text.length - passed;
    passed += run.length;
    if (passed >= start + text.length) {
      break;
    }
  }
  return span;
}

/** The occurrence whose surroundings agree best, and among equals the nearest; or -1. */
function bestOffset(
  content: string,
  { before, text, after }: Pick<IPassage, 'before' | 'text' | 'after'>,
  expected: number
): number {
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
