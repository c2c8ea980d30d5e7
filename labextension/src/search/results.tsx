import React, { useEffect, useId, useLayoutEffect, useRef } from 'react';

import { IMatch, INotebookHit } from '../client/types';
import { useCursor } from '../components/cursor';
import { useModel, useServices } from '../components/hooks';
import { focusWithin, handleResultKey } from '../components/resultkeys';
import { IPosition, keyOf } from './everymatch';
import { SearchModel } from './model';
import { MatchRow, NotebookRow } from './rows';

interface IRow {
  key: string;
  hit: INotebookHit;
  /** Absent on the row that names the notebook. */
  match?: IMatch;
  /** On the row that stands for the matches not listed. */
  more?: { count: number; isExact: boolean };
}

const ROWS_PER_PAGE_KEY = 8;

/** The rows of the results loaded so far, and how many results those are. */
function rowsOf({ results, everyMatch }: SearchModel): { rows: IRow[]; loaded: number } {
  // By key, as two pages may hold the same notebook while they are being refreshed.
  const rows = new Map<string, IRow>();
  let loaded = 0;
  for (let hit; loaded < results.total && (hit = results.at(loaded)); loaded++) {
    const { path } = hit;
    for (const match of [undefined, ...everyMatch.matchesOf(hit)]) {
      const key = rowKey({ path, match });
      rows.set(key, rows.get(key) ?? { key, hit, match });
    }
    const [key, more] = [`more:${path}`, everyMatch.moreOf(hit)];
    if (more.count > 0) {
      rows.set(key, rows.get(key) ?? { key, hit, more });
    }
  }
  return { rows: [...rows.values()], loaded };
}

function rowKey({ path, match }: IPosition): string {
  return `${match ? keyOf(match) : ''}:${path}`;
}

/** Matches grouped by notebook. More are fetched as the end comes near. */
export function ResultList({ model }: { model: SearchModel }): JSX.Element {
  const services = useServices();
  const { showImagesInSearch } = useModel(services.settings).values;
  const { results } = model;
  const { generation } = results;
  const everyMatch = useModel(model.everyMatch);
  const { rows, loaded } = rowsOf(model);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const [cursor, setCursor] = useCursor({
    count: rows.length,
    generation,
    keyAt: index => rows[index]?.key,
    indexOf: key => rows.findIndex(row => row.key === key)
  });

  const fetchMoreIfNear = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = list.current ?? {};
    if (loaded < results.total && scrollHeight - scrollTop < 2 * clientHeight) {
      results.show(0, loaded);
    }
  };
  useLayoutEffect(() => {
    list.current?.scrollTo(0, 0);
  }, [generation]);
  useEffect(fetchMoreIfNear);

  // Follow the commands for the next and the previous match.
  const { position } = everyMatch;
  const followed = useRef(position);
  useEffect(() => {
    if (position && position !== followed.current) {
      followed.current = position;
      const index = rows.findIndex(row => row.key === rowKey(position));
      if (index >= 0) {
        setCursor(index);
      }
      list.current?.children[index]?.scrollIntoView({ block: 'nearest' });
    }
  });

  const open = (row?: IRow) =>
    row?.more ? void everyMatch.showMore(row.hit) : row && model.open(row.hit, row.match);

  const onKeyDown = (event: React.KeyboardEvent) => {
    const row = rows[cursor];
    handleResultKey(event, {
      index: cursor,
      count: rows.length,
      columns: 1,
      pageRows: ROWS_PER_PAGE_KEY,
      moveTo: index => {
        setCursor(index);
        const { hit, match, more } = rows[index]!;
        if (!more) {
          everyMatch.moveTo({ path: hit.path, match });
        }
        list.current?.children[index]?.scrollIntoView({ block: 'nearest' });
      },
      open: () => open(row),
      quickLook: () => row && void services.quickLook?.show(row.hit.path),
      leave: () => focusWithin(list.current, 'query')
    });
  };

  return (
    <div
      ref={list}
      className="nbx-Results nbx-ResultList"
      role="tree"
      tabIndex={0}
      aria-label={services.trans.__('Search results')}
      aria-busy={model.isSearching}
      aria-activedescendant={`${id}${cursor}`}
      onKeyDown={onKeyDown}
      onScroll={fetchMoreIfNear}
    >
      {rows.map((row, index) => (
        <div
          key={row.key}
          id={`${id}${index}`}
          className={row.match || row.more ? 'nbx-Row nbx-MatchRow' : 'nbx-Row nbx-NotebookRow'}
          role="treeitem"
          aria-level={row.match || row.more ? 2 : 1}
          aria-selected={index === cursor}
          data-nbextract-path={row.hit.path}
          onClick={() => {
            setCursor(index);
            open(row);
          }}
        >
          {row.more ? (
            <span className="nbx-More">
              {row.more.isExact
                ? services.trans.__('%1 more', row.more.count.toLocaleString())
                : services.trans.__('At least %1 more', row.more.count.toLocaleString())}
            </span>
          ) : row.match ? (
            <MatchRow hit={row.hit} match={row.match} showImage={showImagesInSearch} />
          ) : (
            <NotebookRow hit={row.hit} showImage={showImagesInSearch} />
          )}
        </div>
      ))}
    </div>
  );
}
