import assert from 'node:assert/strict';
import { test } from 'node:test';

import { IMatch } from '../src/client/types';
import { IPassage, ISpan, locate, locateRendered, passageOf } from '../src/notebook/locate';

/** A snippet with its match between « and ». */
function passage(marked: string, more: Partial<IMatch> = {}): IPassage {
  const [before = '', text = ''] = marked.split(/[«»]/);
  const ranges = [[[...before].length, [...(before + text)].length]];
  const snippet = marked.replace(/[«»]/g, '');
  return passageOf({ snippet, ranges, line: 0, column: 0, end: null, ...more } as IMatch)!;
}

function mark(content: string, span: ISpan | null): string | null {
  return (
    span &&
    `${content.slice(0, span.start)}«${content.slice(span.start, span.end)}»${content.slice(span.end)}`
  );
}

function check(find: typeof locate, expected: string, sought: IPassage): void {
  const content = expected.replace(/[«»]/g, '');
  assert.equal(mark(content, find(content, sought)) ?? content, expected);
}

test('in a source: by its surroundings, then by its line, counting code points', () => {
  check(locate, 'new\nx = 1\n🌊 y = «x» + 1', passage('🌊 y = «x» + 1', { line: 1 }));
  check(locate, 'ok\n«ok»\nok', passage('«ok»', { line: 1 }));
  check(
    locate,
    'seal «is a\n> 🌊 rare» one',
    passage('seal «is a»', { end: { line: 1, column: 8 } })
  );
});

test('on the page: whatever the spaces', () => {
  check(locateRendered, 'port«Fish\n  & chips»12', passage('port\t«Fish & chips»\t12'));
  check(locateRendered, 'a1b«1»c1', passage('b «1» c'));
  check(locateRendered, 'by  «10\u00a0mm»', passage('by «10 mm»'));
});

test('on the page: across markup, but not within it', () => {
  check(locateRendered, 'The «harbour seal» is', passage('The *«harbour* seal» is'));
  check(
    locateRendered,
    '«see the page and» go',
    passage('«see [the **page**](http://x.org/a_(b)) and» go')
  );
  check(locateRendered, '«re\u0301el cou\u0302t»', passage('«re\u0301el <b>cou\u0302t»</b>'));
  check(locateRendered, 'at noon', passage('at [noon](https://«example.org»)'));
  check(locateRendered, 'the rho of', passage('the rho of $«\\rho»$'));
});
