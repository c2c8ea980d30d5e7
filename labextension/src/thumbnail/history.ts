/** Undo for edits to thumbnail markers: a notebook's own undo passes over metadata and outputs. */
import { ICellModel, isCodeCellModel } from '@jupyterlab/cells';
import { IOutput } from '@jupyterlab/nbformat';
import { INotebookModel } from '@jupyterlab/notebook';
import { JSONExt, PartialJSONObject } from '@lumino/coreutils';

import { readCell } from './cells';
import { replaceOutputs } from './marker';
import { MARKER } from './rule';

const KEYS = [MARKER, 'tags', 'nbsphinx'];

interface ICellState {
  metadata: PartialJSONObject;
  outputs: IOutput[];
}

interface IStep {
  label: string;
  /** By cell id, which outlasts moving the cell. */
  changes: { id: string; before: ICellState; after: ICellState }[];
}

const histories = new WeakMap<INotebookModel, IStep[]>();

/** Make a change that `undo` can take back: with `extendsLast`, in one step with the last. */
export function edit(
  notebook: INotebookModel,
  label: string,
  change: () => void,
  extendsLast = false
): void {
  const history = histories.get(notebook) ?? [];
  const extended = extendsLast ? history.pop() : undefined;
  const earlier = [...notebook.cells].map(cell => ({ cell, before: stateOf(cell) }));
  change();
  const changes = earlier
    .map(({ cell, before }) => {
      const after = stateOf(cell);
      const begun = extended?.changes.find(({ id }) => id === cell.id);
      // The cell may have been run since the step began, and that is not the step's doing.
      return begun
        ? { ...begun, after: { ...after, outputs: begun.after.outputs } }
        : { id: cell.id, before, after };
    })
    .filter(
      ({ before, after }) => !sameMetadata(before, after) || before.outputs !== after.outputs
    );
  if (changes.length > 0) {
    histories.set(notebook, [...history, { label, changes }]);
  }
}

/** The edit that `undo` would take back. None if its cells have since been changed in another way. */
export function lastEdit(notebook: INotebookModel): IStep | null {
  const last = histories.get(notebook)?.at(-1);
  const isIntact = last?.changes.every(({ id, after }) => {
    const cell = cellWith(notebook, id);
    return cell && sameMetadata(stateOf(cell), after);
  });
  return last && isIntact ? last : null;
}

export function undo(notebook: INotebookModel): void {
  const last = lastEdit(notebook);
  if (!last) {
    return;
  }
  histories.get(notebook)?.pop();
  for (const { id, before, after } of last.changes) {
    const cell = cellWith(notebook, id)!;
    // The outputs of a later run stay.
    if (
      before.outputs !== after.outputs &&
      isCodeCellModel(cell) &&
      JSONExt.deepEqual(cell.sharedModel.getOutputs(), after.outputs)
    ) {
      replaceOutputs(cell, before.outputs);
    }
    for (const key of KEYS) {
      restore(cell, key, before.metadata);
    }
  }
}

function restore(cell: ICellModel, key: string, metadata: PartialJSONObject): void {
  if (metadata[key] === null) {
    // Setting an absent key to null does nothing.
    cell.setMetadata(key, {});
  }
  if (key in metadata) {
    cell.setMetadata(key, metadata[key]);
  } else {
    cell.deleteMetadata(key);
  }
}

function stateOf(cell: ICellModel): ICellState {
  const { metadata, outputs } = readCell(cell);
  const ours = Object.entries(metadata).filter(([key]) => KEYS.includes(key));
  return { metadata: Object.fromEntries(ours), outputs };
}

function sameMetadata(one: ICellState, other: ICellState): boolean {
  return JSONExt.deepEqual(one.metadata, other.metadata);
}

function cellWith(notebook: INotebookModel, id: string): ICellModel | undefined {
  return [...notebook.cells].find(cell => cell.id === id);
}
