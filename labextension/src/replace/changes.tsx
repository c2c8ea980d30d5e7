/** Each change, previewed and grouped by notebook. It takes the results' place while Replace is open. */
import { addIcon, closeIcon } from '@jupyterlab/ui-components';
import React, { useEffect, useId, useLayoutEffect, useRef, useState } from 'react';

import { IconButton } from '../components/controls';
import { useCursor } from '../components/cursor';
import { Path } from '../components/facts';
import { useModel, useServices } from '../components/hooks';
import { focusWithin, handleResultKey } from '../components/resultkeys';
import { Failure, Loading, Notice, Placeholder } from '../components/states';
import { ITarget } from '../notebook/target';
import { replaceIcon } from './icons';
import { describe, matchCount } from './messages';
import { ReplaceModel } from './model';
import { NotebookChanges } from './notebookchanges';
import { expand } from './template';
import { IOccurrence, Skip } from './types';

interface IRow {
  key: string;
  notebook: NotebookChanges;
  /** Of an occurrence. Absent on the row that names the notebook. */
  index?: number;
  /** How many occurrences this row stands for, until it is chosen. */
  more?: number;
}

const SHOWN_AT_FIRST = 50;
const SHOWN_NEXT = 500;
const ROWS_PER_PAGE_KEY = 8;
/** How much may precede a change, so that it stays in view in a narrow panel. */
const LEAD = 16;

function rowsOf(notebook: NotebookChanges, shown = SHOWN_AT_FIRST): IRow[] {
  const { path, occurrences } = notebook;
  const more = occurrences.length - shown;
  return [
    { key: path, notebook },
    ...occurrences
      .slice(0, shown)
      .map((_, index) => ({ key: `${index}:${path}`, notebook, index })),
    ...(more > 0 ? [{ key: `${shown}:${path}`, notebook, more }] : [])
  ];
}

/** The children are the search's own results, for when there is nothing to preview. */
export function Changes(props: React.PropsWithChildren<{ model: ReplaceModel }>): JSX.Element {
  const { trans } = useServices();
  const model = useModel(props.model);
  const { error, notebooks, hasMore, isLoading, search } = model;
  if (!model.isOpen || !search.hasQuery || search.results.error) {
    return <>{props.children}</>;
  } else if (error?.reason === 'not-one-term') {
    return (
      <>
        <Notice>
          {trans.__('Replace takes one term or one pattern. Put a phrase in quotes.')}
        </Notice>
        {props.children}
      </>
    );
  } else if (error) {
    return <Failure error={error} retry={() => model.retry()} />;
  } else if (notebooks.length > 0 || hasMore) {
    return <ChangeList model={model} />;
  } else if (search.results.total === 0) {
    return <>{props.children}</>;
  }
  return isLoading ? (
    <Loading />
  ) : (
    <Placeholder title={trans.__('Nothing to replace')}>
      <p>{trans.__('Only code and Markdown that hold the term as typed can be changed.')}</p>
    </Placeholder>
  );
}

function ChangeList({ model }: { model: ReplaceModel }): JSX.Element {
  const { opener, quickLook, trans } = useServices();
  const { generation, canReplace, isBusy } = model;
  const [shown, setShown] = useState<Record<string, number>>({});
  const rows = model.notebooks.flatMap(each => rowsOf(each, shown[`${generation}:${each.path}`]));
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
    if (scrollHeight - scrollTop < 2 * clientHeight) {
      model.showMore();
    }
  };
  useLayoutEffect(() => {
    list.current?.scrollTo(0, 0);
  }, [generation]);
  useEffect(fetchMoreIfNear);

  const open = ({ notebook, index = 0, more }: IRow) => {
    const occurrence = notebook.occurrences[index];
    if (more) {
      const count = notebook.occurrences.length - more + SHOWN_NEXT;
      setShown({ ...shown, [`${generation}:${notebook.path}`]: count });
    } else {
      const path = occurrence?.places[0].path ?? notebook.path;
      void opener.open(path, occurrence && targetOf(occurrence));
    }
  };

  const onKeyDown = (event: React.KeyboardEvent) => {
    const row = rows[cursor];
    const isReplace = event.key === 'Enter' && (event.ctrlKey || event.metaKey);
    if (isReplace || event.key === 'Delete' || event.key === 'Backspace') {
      event.preventDefault();
      if (row && !row.more && !event.repeat) {
        void model[isReplace ? 'replace' : 'toggle'](row.notebook, row.index);
      }
      return;
    }
    handleResultKey(event, {
      index: cursor,
      count: rows.length,
      columns: 1,
      pageRows: ROWS_PER_PAGE_KEY,
      moveTo: index => {
        setCursor(index);
        list.current?.children[index]?.scrollIntoView({ block: 'nearest' });
      },
      open: () => row && open(row),
      quickLook: () => row && void quickLook?.show(row.notebook.path),
      leave: () => focusWithin(list.current, 'query')
    });
  };

  return (
    <div
      ref={list}
      className="nbx-Results nbx-ResultList"
      role="tree"
      tabIndex={0}
      aria-label={trans.__('Changes')}
      aria-busy={isBusy || model.isLoading}
      aria-activedescendant={rows.length > 0 ? `${id}${cursor}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={fetchMoreIfNear}
    >
      {rows.map((row, number) => {
        const { notebook, index, more } = row;
        const occurrence = index === undefined ? undefined : notebook.occurrences[index];
        const isIn = index === undefined ? !notebook.isLeftOut : notebook.isChosen(index);
        const isHead = !occurrence && !more;
        const hasActions = !more && !notebook.isBlocked && !occurrence?.locked;
        return (
          <div
            key={row.key}
            id={`${id}${number}`}
            className={`nbx-Row nbx-ChangeRow ${isHead ? 'nbx-NotebookRow' : 'nbx-MatchRow'}`}
            role="treeitem"
            aria-level={isHead ? 1 : 2}
            aria-selected={number === cursor}
            aria-checked={hasActions ? isIn : undefined}
            data-nbextract-path={notebook.path}
            onClick={event => {
              setCursor(number);
              if (!(event.target as Element).closest('.nbx-ChangeRow-actions')) {
                open(row);
              }
            }}
          >
            {more ? (
              <span className="nbx-More">{trans.__('%1 more', more.toLocaleString())}</span>
            ) : occurrence ? (
              <Change
                occurrence={occurrence}
                text={isIn ? expand(model.replacement, occurrence) : null}
              />
            ) : (
              <Head notebook={notebook} />
            )}
            {hasActions && (
              <span className="nbx-ChangeRow-actions" onMouseDown={event => event.preventDefault()}>
                <IconButton
                  icon={replaceIcon}
                  label={isHead ? trans.__('Replace in This Notebook') : trans.__('Replace')}
                  tabIndex={-1}
                  disabled={!canReplace || !isIn}
                  // After a replacement the next row moves under the pointer.
                  onClick={event => event.detail < 2 && void model.replace(notebook, index)}
                />
                <IconButton
                  icon={isIn ? closeIcon : addIcon}
                  label={isIn ? trans.__('Leave Out') : trans.__('Include')}
                  tabIndex={-1}
                  disabled={isBusy}
                  onClick={() => model.toggle(notebook, index)}
                />
              </span>
            )}
          </div>
        );
      })}
    </div>
  );
}

function Head({ notebook }: { notebook: NotebookChanges }): JSX.Element {
  const { trans } = useServices();
  const { path, preview, error, occurrences } = notebook;
  const cause = error ?? (preview?.obstacle && new Skip(preview.obstacle));
  const chosen = notebook.chosen().length;
  const all = matchCount(occurrences.length, trans);
  const count = chosen < occurrences.length ? trans.__('%1 of %2', chosen, all) : all;
  const others = preview?.files.map(file => file.path).filter(each => each !== path) ?? [];
  return (
    <span className="nbx-Row-text" title={[path, ...others].join('\n')}>
      <Path path={path} />
      <span className="nbx-hint">
        {cause ? trans.__('Will be skipped. %1', describe(cause, trans)) : count}
        {others.length > 0 && ` · ${trans.__('paired with %1', others.join(', '))}`}
      </span>
    </span>
  );
}

/** `text` is null for one that stays as it is. */
const Change = React.memo(function Change(props: { occurrence: IOccurrence; text: string | null }) {
  const { trans } = useServices();
  const { occurrence, text } = props;
  const { before, after, kind, line, locked, places } = occurrence;
  const lead = Array.from(before.trimStart());
  const old = visible(occurrence.text);
  const place =
    kind === 'code'
      ? trans.__('Cell %1, line %2', places[0].cell + 1, line + 1)
      : trans.__('Cell %1, Markdown', places[0].cell + 1);
  return (
    <span className="nbx-Row-text" title={before + (text ?? occurrence.text) + after}>
      <span className="nbx-Snippet" data-kind={kind}>
        {lead.length > LEAD && '…'}
        {lead.slice(-LEAD).join('')}
        {text === null ? old : old && <del>{old}</del>}
        {text && <ins>{visible(text)}</ins>}
        {after}
      </span>
      <span className="nbx-MatchRow-place nbx-oneLine">
        {locked ? trans.__('%1, read-only', place) : place}
      </span>
    </span>
  );
});

function visible(text: string): string {
  return text.replaceAll('\n', '⏎');
}

function targetOf({ before, text, after, line, column, file_line, places }: IOccurrence): ITarget {
  return {
    cell: places[0].cell,
    fileLine: file_line,
    passage: text ? { before, text, after, line, column } : undefined
  };
}
