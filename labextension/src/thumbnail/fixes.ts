import { TranslationBundle } from '@jupyterlab/translation';

import { IDocument, IWarning } from '../client/types';
import {
  chooseImage,
  lastImage,
  markedImage,
  removeMarker,
  rewriteMarker
} from '../notebook/marker';
import { CellEdit } from './model';

export interface IFix {
  label: string;
  edit: CellEdit;
}

/** The image that the marker seems to have meant, else the cell's last. */
const chooseThisCell: CellEdit = (notebook, cell) => {
  const image = markedImage(cell) ?? lastImage(cell);
  if (image) {
    chooseImage(notebook, image);
  } else {
    removeMarker(cell);
  }
};

/** The ways to mend a warning, best first. */
export function fixesFor(warning: IWarning, notebook: IDocument, trans: TranslationBundle): IFix[] {
  if (!warning.code.startsWith('marker-') || warning.cell === null) {
    return [];
  }
  const remove: IFix = { label: trans.__('Remove Marker'), edit: (_, cell) => removeMarker(cell) };
  if (warning.code === 'marker-invalid-keys') {
    return [
      { label: trans.__('Remove Unknown Keys'), edit: (_, cell) => rewriteMarker(cell) },
      remove
    ];
  }
  if (!notebook.images.some(image => image.cell === warning.cell)) {
    return [remove];
  }
  const label =
    warning.code === 'marker-duplicate'
      ? trans.__('Keep Only This Marker')
      : trans.__("Use This Cell's Image");
  return [{ label, edit: chooseThisCell }, remove];
}
