import React from 'react';

import { IRelatedHit } from '../client/related';
import { useModel, useServices } from '../components/hooks';
import { RelatedItems } from '../related/section';
import { MatchRow, NotebookRow } from './rows';

export function RelatedRows({ hits }: { hits: IRelatedHit[] }): JSX.Element {
  const showImage = useModel(useServices().settings).values.showImagesInSearch;
  return (
    <RelatedItems
      hits={hits}
      columns={1}
      className="nbx-RelatedRows"
      item={hit => (
        <>
          <div className="nbx-Row">
            <NotebookRow hit={hit} showImage={showImage} />
          </div>
          {hit.matches[0] && (
            <div className="nbx-Row">
              <MatchRow hit={hit} match={hit.matches[0]} showImage={false} />
            </div>
          )}
        </>
      )}
    />
  );
}
