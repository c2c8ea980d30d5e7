/** Reads and writes nbsphinx's thumbnail marker in an open notebook. */
import { ICellModel, ICodeCellModel, isCodeCellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';
import { JSONExt, PartialJSONObject, PartialJSONValue } from '@lumino/coreutils';

import { imageIndices, mergeStreams } from './outputs';

const MARKER = 'nbsphinx-thumbnail';
const INDEX = 'output-index';

/** An image by its place among its cell's images, which merging streams does not change. */
export interface IImageChoice {
  cell: ICodeCellModel;
  ordinal: number;
}

function metadataOf(cell: ICellModel, key: string): PartialJSONValue | undefined {
  return cell.sharedModel.getMetadata(key);
}

function tagsOf(cell: ICellModel): PartialJSONValue[] {
  const tags = metadataOf(cell, 'tags');
  return Array.isArray(tags) ? tags : [];
}

function fieldsOf(cell: ICellModel): PartialJSONObject {
  const marker = metadataOf(cell, MARKER);
  return marker && JSONExt.isObject(marker) ? marker : {};
}

export function markedCells(notebook: INotebookModel): ICellModel[] {
  return [...notebook.cells].filter(
    cell => metadataOf(cell, MARKER) !== undefined || tagsOf(cell).includes(MARKER)
  );
}

export function readTooltip(notebook: INotebookModel): string {
  const tooltips = markedCells(notebook).map(cell => fieldsOf(cell).tooltip);
  return tooltips.find(tooltip => typeof tooltip === 'string') ?? '';
}

/** The image that a marked cell points to, if it points to one. */
export function markedImage(cell: ICellModel): IImageChoice | null {
  if (!isCodeCellModel(cell)) {
    return null;
  }
  const outputs = cell.sharedModel.getOutputs();
  const index = Number(fieldsOf(cell)[INDEX] ?? outputs.length - 1);
  const ordinal = imageIndices(outputs).indexOf(index);
  return ordinal < 0 ? null : { cell, ordinal };
}

export function lastImage(cell: ICellModel): IImageChoice | null {
  if (!isCodeCellModel(cell)) {
    return null;
  }
  const count = imageIndices(cell.sharedModel.getOutputs()).length;
  return count === 0 ? null : { cell, ordinal: count - 1 };
}

export function removeMarker(cell: ICellModel): void {
  cell.deleteMetadata(MARKER);
  const tags = tagsOf(cell);
  const others = tags.filter(tag => tag !== MARKER);
  if (others.length === tags.length) {
    return;
  }
  if (others.length > 0) {
    cell.setMetadata('tags', others);
  } else {
    cell.deleteMetadata('tags');
  }
}

export function clearMarkers(notebook: INotebookModel): void {
  markedCells(notebook).forEach(removeMarker);
}

/** Replace a cell's marker by one with only the fields that nbsphinx knows. */
export function rewriteMarker(cell: ICellModel, change: PartialJSONObject = {}): void {
  const { [INDEX]: index, tooltip } = { ...fieldsOf(cell), ...change };
  removeMarker(cell);
  cell.setMetadata(MARKER, {
    ...(index === undefined ? {} : { [INDEX]: index }),
    ...(tooltip ? { tooltip } : {})
  });
}

/** Make this image the one thumbnail. The tooltip describes the notebook, so it is kept. */
export function chooseImage(notebook: INotebookModel, { cell, ordinal }: IImageChoice): void {
  const stored = cell.sharedModel.getOutputs();
  const merged = mergeStreams(stored);
  const index = imageIndices(merged)[ordinal];
  if (index === undefined) {
    return;
  }
  // nbsphinx checks the index against the stored outputs but finds the file by the merged ones,
  // so no index is right until the two agree.
  if (index !== imageIndices(stored)[ordinal]) {
    // In two steps: told of both at once, JupyterLab removes the new outputs from the screen too.
    cell.sharedModel.setOutputs([]);
    cell.sharedModel.setOutputs(merged);
  }
  const tooltip = fieldsOf(cell).tooltip ?? readTooltip(notebook);
  clearMarkers(notebook);
  rewriteMarker(cell, { [INDEX]: index, tooltip });
}
