/** Reads the cells of an open notebook as they would be saved. */
import { ICellModel, isCodeCellModel } from '@jupyterlab/cells';
import { IOutput } from '@jupyterlab/nbformat';
import { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';

import { IRuleCell } from './rule';

const NO_OUTPUTS: IOutput[] = [];

/** A run gives a cell new ones. */
function outputModels(cell: ICellModel): object[] {
  return isCodeCellModel(cell)
    ? Array.from({ length: cell.outputs.length }, (_, index) => cell.outputs.get(index))
    : [];
}

function areSame(some: object[], others: object[]): boolean {
  return some.length === others.length && some.every((each, index) => each === others[index]);
}

// Reading a cell's stored outputs copies them, which is too slow to do at every key.
const copies = new WeakMap<ICellModel, IOutput[] | null>();

function storedOutputs(cell: ICellModel): IOutput[] {
  if (!isCodeCellModel(cell)) {
    return NO_OUTPUTS;
  }
  if (!copies.has(cell)) {
    cell.outputs.changed.connect(() => copies.set(cell, null));
  }
  const outputs = copies.get(cell) ?? cell.sharedModel.getOutputs();
  copies.set(cell, outputs);
  return outputs;
}

export function readCell(cell: ICellModel): IRuleCell {
  return {
    isCode: cell.type === 'code',
    hasSource: /\S/.test(cell.sharedModel.getSource()),
    hasRun: isCodeCellModel(cell) && !!cell.executionCount,
    metadata: cell.sharedModel.getMetadata(),
    outputs: storedOutputs(cell)
  };
}

const saved = new WeakMap<ICellModel, { number: number; models: object[] }>();

/** Remember what each cell had when the notebook was last loaded or saved. */
export async function trackSavedOutputs({ context }: NotebookPanel): Promise<void> {
  await context.ready;
  const { model } = context;
  const remember = () => {
    if (!model.dirty) {
      [...model.cells].forEach((cell, number) =>
        saved.set(cell, { number, models: outputModels(cell) })
      );
    }
  };
  model.stateChanged.connect(remember);
  context.fileChanged.connect(remember);
  remember();
}

/** The cell's number in the saved file, if that has the same outputs. */
export function savedNumber(notebook: INotebookModel, number: number): number | null {
  const cell = notebook.cells.get(number);
  const before = saved.get(cell);
  if (!notebook.dirty) {
    return number;
  }
  return before && areSame(before.models, outputModels(cell)) ? before.number : null;
}

export function isReadOnly({ model, contentsModel }: NotebookPanel['context']): boolean {
  // Some versions of JupyterLab call every shared document unwritable, as they do not save it.
  return model.readOnly || (contentsModel?.writable === false && !model.collaborative);
}
