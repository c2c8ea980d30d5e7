/** Writes nbsphinx's thumbnail marker in an open notebook. Call these through `history.edit`. */
import { ICellModel, ICodeCellModel, isCodeCellModel } from '@jupyterlab/cells';
import { IOutput } from '@jupyterlab/nbformat';
import { INotebookModel } from '@jupyterlab/notebook';
import { JSONExt, PartialJSONObject, PartialJSONValue } from '@lumino/coreutils';

import { mergeStreams } from '../notebook/outputs';
import { INDEX, isMarked, MARKER, markerFields } from './rule';

function fieldsOf(cell: ICellModel): PartialJSONObject {
  return markerFields(cell.sharedModel.getMetadata());
}

export function markedCells(notebook: INotebookModel): ICellModel[] {
  return [...notebook.cells].filter(cell => isMarked(cell.sharedModel.getMetadata()));
}

export function readTooltip(notebook: INotebookModel): string {
  const tooltips = markedCells(notebook).map(cell => fieldsOf(cell).tooltip);
  return (
    tooltips.map(each => (typeof each === 'object' ? '' : String(each || ''))).find(Boolean) ?? ''
  );
}

export function removeMarker(cell: ICellModel): void {
  cell.deleteMetadata(MARKER);
  const stored = cell.sharedModel.getMetadata('tags');
  const tags = typeof stored === 'string' ? stored.split(/[\s,]+/) : stored;
  if (!Array.isArray(tags) || !tags.includes(MARKER)) {
    return;
  }
  const others = tags.filter(tag => tag !== MARKER);
  if (others.length > 0) {
    cell.setMetadata('tags', others);
  } else {
    cell.deleteMetadata('tags');
  }
}

export function clearMarkers(notebook: INotebookModel): void {
  markedCells(notebook).forEach(removeMarker);
}

/** Set some of a marker's fields. One that is undefined is removed. */
export function updateMarker(cell: ICellModel, change: PartialJSONObject): void {
  const fields = Object.entries({ ...fieldsOf(cell), ...change });
  cell.setMetadata(MARKER, Object.fromEntries(fields.filter(([, value]) => value !== undefined)));
}

/** The key that was meant, as `output-index` by `output_index` or `outputIndex`. */
export function correctKey(key: string): string | undefined {
  const letters = key.toLowerCase().replace(/[^a-z]/g, '');
  return [INDEX, 'tooltip'].find(known => known.replace('-', '') === letters);
}

/** The marker's fields that nbsphinx knows, with misspelt keys corrected. */
export function knownFields(cell: ICellModel): PartialJSONObject {
  const fields = fieldsOf(cell);
  const known: PartialJSONObject = {};
  for (const [key, value] of Object.entries(fields)) {
    const meant = correctKey(key);
    if (meant) {
      known[meant] = fields[meant] ?? value;
    }
  }
  return known;
}

/** Move the marker here from every other cell. The tooltip describes the notebook, so it is kept. */
export function markOnly(
  notebook: INotebookModel,
  cell: ICellModel,
  index?: PartialJSONValue
): void {
  const tooltip = knownFields(cell).tooltip || readTooltip(notebook) || undefined;
  clearMarkers(notebook);
  updateMarker(cell, { [INDEX]: index, tooltip });
}

/** Make this output, numbered as stored, the one thumbnail. */
export function chooseOutput(notebook: INotebookModel, cell: ICellModel, output: number): void {
  if (!isCodeCellModel(cell)) {
    return;
  }
  const stored = cell.sharedModel.getOutputs();
  const merged = mergeStreams(stored);
  const index = merged.findIndex(each => each === stored[output]);
  if (index < 0) {
    return;
  }
  // nbsphinx checks the index against the stored outputs but finds the file by the merged ones,
  // so no index is right until the two agree.
  if (index !== output) {
    replaceOutputs(cell, merged);
  }
  // With no index the last output is meant, even after a run that prints one warning fewer.
  markOnly(notebook, cell, output === stored.length - 1 ? undefined : index);
}

export function replaceOutputs(cell: ICodeCellModel, outputs: IOutput[]): void {
  // In two steps: told of both at once, JupyterLab removes the new outputs from the screen too.
  cell.sharedModel.setOutputs([]);
  cell.sharedModel.setOutputs(outputs);
  // JupyterLab joins pieces of a stream on screen, and writes the joined text back over the first.
  if (!JSONExt.deepEqual(cell.sharedModel.getOutputs(), outputs)) {
    // With this origin, which the interface does not declare, only what is saved changes.
    const shared: {
      updateOutputs(from: number, to: number, outputs: IOutput[], origin: string): void;
    } = cell.sharedModel;
    shared.updateOutputs(0, outputs.length, outputs, 'silent-change');
  }
}
