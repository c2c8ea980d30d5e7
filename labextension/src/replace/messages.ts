import { TranslationBundle } from '@jupyterlab/translation';

import { asRequestError } from '../client/errors';
import { Interrupted } from './editor';
import { ISummary } from './run';
import { Skip, SkipReason } from './types';

/** Why a notebook was left as it is, in words for people. */
export function describe(cause: unknown, trans: TranslationBundle): string {
  if (cause instanceof Interrupted) {
    return trans.__(
      '%1 It may have been changed; Undo will check.',
      describe(cause.cause, trans).replace(/\.?$/, '.')
    );
  } else if (cause instanceof Skip) {
    return reasons(trans)[cause.reason];
  }
  const error = asRequestError(cause);
  return error.isUnreachable ? trans.__('The server did not answer.') : error.message;
}

function reasons(trans: TranslationBundle): Record<SkipReason, string> {
  return {
    changed: trans.__('It has changed in the meantime.'),
    damaged: trans.__('It is damaged.'),
    locked: trans.__('It has matches in read-only cells.'),
    'no-answer': trans.__('It is open in a window that does not answer.'),
    'not-a-number': trans.__('It holds NaN or Infinity, which saving would alter.'),
    'old-format': trans.__('It is in an old format, which saving would convert.'),
    'open-as-json': trans.__('It is open as JSON text. Close that first.'),
    'open-elsewhere': trans.__('It is open in another browser. Close it there first.'),
    'open-twice': trans.__('It is open in two editors that do not share changes. Close one.'),
    'pair-differs': trans.__('Its paired text file is out of date. Sync the pair first.'),
    'read-only': trans.__('It is read-only.'),
    reopened: trans.__('It has been opened or closed since. Put that back, then undo again.'),
    running: trans.__('A cell with a match is running.'),
    'too-many': trans.__('It has too many matches. Narrow the search.')
  };
}

export function matchCount(count: number, trans: TranslationBundle): string {
  return trans._n('%2 match', '%2 matches', count, count.toLocaleString());
}

export function notebookCount(count: number, trans: TranslationBundle): string {
  return trans._n('%2 notebook', '%2 notebooks', count, count.toLocaleString());
}

export function summarise(summary: ISummary, trans: TranslationBundle): string {
  const { kind, matches, notebooks, open, stopped } = summary;
  const counts = [matchCount(matches, trans), notebookCount(notebooks, trans)];
  const sentences = [
    kind === 'undo'
      ? trans.__('Restored %1 in %2.', ...counts)
      : trans.__('Replaced %1 in %2.', ...counts)
  ];
  if (open > 0) {
    sentences.push(
      trans._n('%1 is open: save it as usual.', '%1 are open: save them as usual.', open)
    );
  }
  if (stopped) {
    const left = notebookCount(stopped.left, trans);
    sentences.push(
      stopped.by === 'user'
        ? trans.__('Stopped with %1 to go.', left)
        : trans.__('The server stopped answering, with %1 to go.', left)
    );
  }
  return sentences.join(' ');
}
