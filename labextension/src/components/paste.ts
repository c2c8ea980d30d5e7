/** The server's limit for an exact query is 2,000. The rest is room for filters. */
const MOST = 1900;
const HEAD = 500;
const ERROR = /\b(?:[A-Z]\w{0,60})?(?:Error|Exception): /g;

/**
 * Pasted text as one line of a query, or null if it is one already.
 *
 * A long traceback loses its middle. Its head has the cell's own code, and its end has the error.
 */
export function asOneLine(pasted: string): string | null {
  if (pasted.length <= MOST && !/[\r\n]/.test(pasted)) {
    return null;
  }
  const text = pasted
    .replace(/^[-=~^\s]*$/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (text.length <= MOST) {
    return text;
  }
  const room = MOST - HEAD;
  const error = [...text.matchAll(ERROR)].at(-1)?.index ?? 0;
  // A long message must keep its beginning.
  const start = Math.min(text.length - room, error > HEAD ? error - 1 : Infinity);
  const head = text.slice(0, HEAD - 1).replace(/ \S*$/, '');
  return `${head} ${text.slice(start, start + room).replace(/^\S* /, '')}`;
}
