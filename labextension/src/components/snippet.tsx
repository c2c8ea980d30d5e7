import React from 'react';

import { IMatch } from '../client/types';

/** How much may precede the first match, so that it stays in view in a narrow panel. */
const LEAD = 16;

function visibleStart(points: string[], firstMatch: number): number {
  const indent = Math.max(
    0,
    points.findIndex(point => point.trim() !== '')
  );
  if (firstMatch - indent <= LEAD) {
    return Math.min(indent, firstMatch);
  }
  const space = points.indexOf(' ', firstMatch - LEAD - 1);
  return space >= 0 && space < firstMatch - 1 ? space + 1 : firstMatch - LEAD;
}

/** The line of a match, with the matched text marked. */
export function Snippet({ match }: { match: IMatch }): JSX.Element {
  const points = Array.from(match.snippet);
  let at = visibleStart(points, match.ranges[0]?.[0] ?? 0);
  const isCut = match.column > 0 || points.slice(0, at).join('').trim() !== '';
  const parts: React.ReactNode[] = [isCut && '…'];
  for (const [start, end] of match.ranges) {
    if (end > at) {
      parts.push(
        points.slice(at, start).join(''),
        <mark key={end}>{points.slice(Math.max(at, start), end).join('')}</mark>
      );
      at = end;
    }
  }
  parts.push(points.slice(at).join(''));
  return (
    <span className="nbx-Snippet" data-kind={match.kind}>
      {parts}
    </span>
  );
}
