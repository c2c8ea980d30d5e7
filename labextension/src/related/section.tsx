import React, { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';

import { IRelatedHit } from '../client/related';
import { useModel, useServices } from '../components/hooks';
import { focusWithin, handleResultKey } from '../components/resultkeys';
import { QueryModel } from '../models/query';
import { matchTarget } from '../notebook/target';
import { RelatedModel, RelatedScope } from './model';

interface IWithRelatedProps {
  model: QueryModel<{ path: string }>;
  scope: RelatedScope;
  list: (hits: IRelatedHit[]) => JSX.Element;
}

/** The exact results, which are the children, and below them any related notebooks. */
export function WithRelated(props: React.PropsWithChildren<IWithRelatedProps>): JSX.Element {
  const { model } = props;
  const { client, status } = useServices();
  const scope = useRef(props.scope);
  useLayoutEffect(() => {
    scope.current = props.scope;
  });
  const related = useMemo(
    () => new RelatedModel(model, client, status, () => scope.current),
    [model, client, status]
  );
  useEffect(() => () => related.dispose(), [related]);
  const { hits, corrected } = useModel(related);
  const id = useId();
  return (
    <div className={hits.length > 0 ? 'nbx-Answer nbx-mod-related' : 'nbx-Answer'}>
      {props.children}
      {hits.length > 0 && (
        <div className="nbx-Related" role="group" aria-labelledby={id}>
          <Heading id={id} model={model} corrected={corrected} />
          {props.list(hits)}
        </div>
      )}
    </div>
  );
}

function Heading(props: { id: string; model: QueryModel; corrected: string | null }): JSX.Element {
  const { trans } = useServices();
  const { id, model, corrected } = props;
  if (corrected === null) {
    return (
      <h3 id={id} className="nbx-Related-heading" aria-live="polite">
        {trans.__('Related notebooks')}
      </h3>
    );
  }
  const sentence =
    model.results.total > 0
      ? trans.__('Results for %1', '\0')
      : trans.__('Showing results for %1', '\0');
  const [before, after] = sentence.split('\0');
  return (
    <h3 id={id} className="nbx-Related-correction" aria-live="polite">
      {before}
      <button
        type="button"
        title={trans.__('Search for this instead')}
        onClick={event => {
          focusWithin(event.currentTarget, 'query');
          model.setQuery({ q: corrected });
        }}
      >
        {corrected}
      </button>
      {after}
    </h3>
  );
}

interface IRelatedItemsProps {
  hits: IRelatedHit[];
  columns: number;
  className: string;
  itemClass?: string;
  style?: React.CSSProperties;
  item: (hit: IRelatedHit) => JSX.Element;
}

/** Links, of which one at a time is a tab stop. They take the same keys as the exact results. */
export function RelatedItems(props: IRelatedItemsProps): JSX.Element {
  const { hits, columns, item, itemClass = '', ...box } = props;
  const { opener, quickLook } = useServices();
  const [current, setCurrent] = useState<string>();
  const cursor = Math.max(
    0,
    hits.findIndex(({ path }) => path === current)
  );
  const open = (hit: IRelatedHit) => void opener.open(hit.path, matchTarget(hit.matches[0]));

  const onKeyDown = (event: React.KeyboardEvent<HTMLElement>) => {
    const list = event.currentTarget;
    handleResultKey(event, {
      index: cursor,
      count: hits.length,
      columns,
      pageRows: hits.length,
      moveTo: index => (list.children[index] as HTMLElement).focus(),
      open: () => open(hits[cursor]!),
      quickLook: () => void quickLook?.show(hits[cursor]!.path),
      leave: () => focusWithin(list, 'query')
    });
  };

  return (
    <div {...box} onKeyDown={onKeyDown}>
      {hits.map((hit, index) => (
        <div
          key={hit.path}
          className={`nbx-RelatedItem ${itemClass}`}
          role="link"
          tabIndex={index === cursor ? 0 : -1}
          data-nbextract-path={hit.path}
          onFocus={() => setCurrent(hit.path)}
          onClick={() => open(hit)}
        >
          {item(hit)}
        </div>
      ))}
    </div>
  );
}
