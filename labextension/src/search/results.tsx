import React, { useEffect, useId, useLayoutEffect, useRef } from 'react';

import { IMatch, INotebookHit } from '../client/types';
import { useCursor } from '../components/cursor';
import { useModel, useServices } from '../components/hooks';
import { focusWithin, handleResultKey } from '../components/resultkeys';
import { PagedResults } from '../models/pages';
import { matchTarget } from '../notebook/target';
import { SearchModel } from './model';
import { MatchRow, NotebookRow } from './rows';

interface IRow {
  key: string;
  hit: INotebookHit;
  /** Absent on the row that names the notebook. */
  match?: IMatch;
}

const ROWS_PER_PAGE_KEY = 8;

/** The rows of the results loaded so far, and how many results those are. */
function rowsOf(results: PagedResults<INotebookHit>): { rows: IRow[]; loaded: number } {
  // By key, as two pages may hold the same notebook while they are being refreshed.
  const rows = new Map<string, IRow>();
  let loaded = 0;
  for (let hit; loaded < results.total && (hit = results.at(loaded)); loaded++) {
    for (const [place, match] of [undefined, ...hit.matches].entries()) {
      const key = `${place}:${hit.path}`;
      rows.set(key, rows.get(key) ?? { key, hit, match });
    }
  }
  return { rows: [...rows.values()], loaded };
}

/** Matches grouped by notebook. More are fetched as the end comes near. */
export function ResultList({ model }: { model: SearchModel }): JSX.Element {
  const services = useServices();
  const { showImagesInSearch } = useModel(services.settings).values;
  const { results } = model;
  const { generation } = results;
  const { rows, loaded } = rowsOf(results);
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

  const open = (row?: IRow) =>
    row && void services.opener.open(row.hit.path, matchTarget(row.match ?? row.hit.matches[0]));

  const onKeyDown = (event: React.KeyboardEvent) => {
    const row = rows[cursor];
    handleResultKey(event, {
      index: cursor,
      count: rows.length,
      columns: 1,
      pageRows: ROWS_PER_PAGE_KEY,
      moveTo: index => {
        setCursor(index);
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
          className={row.match ? 'nbx-Row nbx-MatchRow' : 'nbx-Row nbx-NotebookRow'}
          role="treeitem"
          aria-level={row.match ? 2 : 1}
          aria-selected={index === cursor}
          data-nbextract-path={row.hit.path}
          onClick={() => {
            setCursor(index);
            open(row);
          }}
        >
          {row.match ? (
            <MatchRow hit={row.hit} match={row.match} showImage={showImagesInSearch} />
          ) : (
            <NotebookRow hit={row.hit} showImage={showImagesInSearch} />
          )}
        </div>
      ))}
    </div>
  );
}
