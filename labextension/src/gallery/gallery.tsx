import React from 'react';

import { TextButton } from '../components/controls';
import { useModel, useServices } from '../components/hooks';
import { IndexNotices, NoResults } from '../components/states';
import { Grid } from './grid';
import { GalleryModel } from './model';
import { GalleryToolbar } from './toolbar';

export function Gallery({ model }: { model: GalleryModel }): JSX.Element {
  const { results } = useModel(model);
  return (
    <>
      <GalleryToolbar model={model} />
      <IndexNotices model={model} />
      {results.total > 0 ? <Grid model={model} /> : <EmptyGallery model={model} />}
    </>
  );
}

function EmptyGallery({ model }: { model: GalleryModel }): JSX.Element {
  const { trans } = useServices();
  const { view, folder, subfolders } = model.options;
  const [title, detail] =
    view === 'figures'
      ? [
          trans.__('No figures in this folder'),
          trans.__('Plots appear here as soon as a notebook is saved with its outputs.')
        ]
      : [
          trans.__('No notebooks in this folder'),
          trans.__('Notebooks appear here as soon as they are saved.')
        ];
  return (
    <NoResults model={model} emptyTitle={title} emptyDetail={detail}>
      {!subfolders && (
        <TextButton onClick={() => model.setOptions({ subfolders: true })}>
          {trans.__('Include Subfolders')}
        </TextButton>
      )}
      {folder && (
        <TextButton onClick={() => model.setOptions({ folder: '', subfolders: true })}>
          {trans.__('Look in All Folders')}
        </TextButton>
      )}
    </NoResults>
  );
}
