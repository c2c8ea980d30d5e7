import { Time } from '@jupyterlab/coreutils';
import React, { useEffect, useState } from 'react';

import { asRequestError, explain, RequestError } from '../client/errors';
import { IRelatedHit } from '../client/related';
import { IDocument } from '../client/types';
import { Section } from '../components/controls';
import { Path, titleOf } from '../components/facts';
import { useServices } from '../components/hooks';
import { ITarget, matchTarget } from '../notebook/target';

const ASKED_FOR = 30;
/** Every copy is listed, and this many others. */
const OTHERS = 5;

interface ISimilarProps {
  notebook: IDocument;
  openAt: (target: ITarget | undefined, path: string) => void;
}

/** The notebook's copies, with how each differs and its date, and then others like it. */
export function Similar({ notebook, openAt }: ISimilarProps): JSX.Element | null {
  const { client, trans } = useServices();
  const { path } = notebook;
  const [answer, setAnswer] = useState<IRelatedHit[] | RequestError>([]);
  useEffect(() => {
    const request = new AbortController();
    void client
      .related({ path, limit: ASKED_FOR }, { signal: request.signal })
      .then(page => page.results, asRequestError)
      .then(found => request.signal.aborted || setAnswer(found));
    return () => request.abort();
  }, [client, path]);

  if (answer instanceof RequestError) {
    // A notebook that is excluded from the index still has a quick look.
    return answer.reason === 'not-found' ? null : (
      <Section title={trans.__('Similar notebooks')}>
        <p className="nbx-hint">{explain(answer, trans).title}</p>
      </Section>
    );
  }
  const groups: [string, IRelatedHit[]][] = [
    [trans.__('Copies'), answer.filter(hit => hit.copy)],
    [trans.__('Similar notebooks'), answer.filter(hit => !hit.copy).slice(0, OTHERS)]
  ];
  return (
    <>
      {groups
        .filter(([, hits]) => hits.length > 0)
        .map(([title, hits]) => (
          <Section key={title} title={title}>
            {hits.map(hit => (
              <button
                key={hit.path}
                type="button"
                className="nbx-Similar"
                title={hit.path}
                onClick={() =>
                  openAt(
                    hit.copy?.differing_cells ? matchTarget(hit.matches[0]) : undefined,
                    hit.path
                  )
                }
              >
                <span className="nbx-Row-text">
                  <span className="nbx-oneLine">
                    {hit.copy ? (
                      <Difference copy={hit.copy} />
                    ) : (
                      titleOf(hit.path, hit.metadata.title)
                    )}
                  </span>
                  <Path path={hit.path} />
                </span>
                <When hit={hit} original={notebook.origin.modified} />
              </button>
            ))}
          </Section>
        ))}
    </>
  );
}

function Difference({ copy }: { copy: NonNullable<IRelatedHit['copy']> }): JSX.Element {
  const { trans } = useServices();
  const cells = copy.differing_cells;
  const sameCells = copy.identical ? trans.__('Identical') : trans.__('Same cells, other outputs');
  return (
    <>{cells > 0 ? trans._n('Differs in %1 cell', 'Differs in %1 cells', cells) : sameCells}</>
  );
}

/** In full: two copies may both be "3 months ago". */
function When({ hit, original }: { hit: IRelatedHit; original: string | null }): JSX.Element {
  const { trans } = useServices();
  const later = hit.copy && original ? Date.parse(hit.modified) - Date.parse(original) : 0;
  return (
    <span className="nbx-Similar-date">
      <time dateTime={hit.modified}>{Time.format(hit.modified)}</time>
      {later !== 0 && <span>{later > 0 ? trans.__('Newer') : trans.__('Older')}</span>}
    </span>
  );
}
