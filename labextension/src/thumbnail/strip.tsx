import { isCodeCellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';
import React from 'react';

import { useServices } from '../components/hooks';
import { Picture, PictureFrame } from '../components/picture';
import { imagesOfNotebook } from '../notebook/images';
import { chooseImage, markedCells, markedImage } from '../notebook/marker';
import { IPartProps } from './props';

interface ITile {
  cell: number;
  ordinal: number;
  picture: JSX.Element;
  isChosen: boolean;
  choose: () => void;
}

/** An open notebook offers the images that it has now, saved or not. */
function openTiles(notebook: INotebookModel): ITile[] {
  const marked = markedCells(notebook).map(markedImage);
  return imagesOfNotebook(notebook).map(image => ({
    cell: image.cellIndex,
    ordinal: image.ordinal,
    picture: <PictureFrame content={image.url} />,
    isChosen: marked.some(mark => mark?.cell === image.cell && mark.ordinal === image.ordinal),
    choose: () => chooseImage(notebook, image)
  }));
}

function savedTiles({ model, saved }: IPartProps): ITile[] {
  const { path, images, thumbnail } = saved;
  return images.map((image, index) => {
    const ordinal = index - images.findIndex(other => other.cell === image.cell);
    return {
      cell: image.cell,
      ordinal,
      picture: <Picture source={{ path, ...image }} />,
      isChosen:
        thumbnail?.source === 'marker' &&
        thumbnail.cell === image.cell &&
        thumbnail.output === image.output,
      choose: () =>
        void model.editCell(image.cell, (notebook, cell) => {
          if (isCodeCellModel(cell)) {
            chooseImage(notebook, { cell, ordinal });
          }
        })
    };
  });
}

/** The notebook's images; a click makes one the thumbnail. */
export function ImageStrip(props: IPartProps): JSX.Element {
  const { trans } = useServices();
  const { notebook } = props.model;
  const tiles = notebook ? openTiles(notebook) : savedTiles(props);
  if (tiles.length === 0) {
    return (
      <p className="nbx-hint">{trans.__('Run a cell that draws a plot, and it appears here.')}</p>
    );
  }
  return (
    <div className="nbx-Tiles" role="group" aria-label={trans.__('Images in this notebook')}>
      {tiles.map(({ cell, ordinal, picture, isChosen, choose }) => {
        const label = trans.__('Use image %1 of cell %2 as thumbnail', ordinal + 1, cell + 1);
        return (
          <button
            key={`${cell}:${ordinal}`}
            type="button"
            title={label}
            aria-label={label}
            aria-pressed={isChosen}
            onClick={choose}
          >
            {picture}
          </button>
        );
      })}
    </div>
  );
}
