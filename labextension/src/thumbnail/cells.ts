/** Reads the cells of an open notebook as they would be saved. */
import { ICellModel, isCodeCellModel } from '@jupyterlab/cells';
import { IOutput } from '@jupyterlab/nbformat';
import { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';

import { IRuleCell } from './rule';

/** JupyterLab replaces an output's model whenever its data changes, so these tell a change. */
function outputModels(cell: ICellModel): object[] {
  return isCodeCellModel(cell)
    ? Array.from({ length: cell.outputs.length }, (_, index) => cell.outputs.get(index))
    : [];
}

function areSame(some: object[], others: object[]): boolean {
  return some.length === others.length && some.every((each, index) => each === others[index]);
}

// Reading a cell's stored outputs copies them, which is too slow to do at every key.
const copies = new WeakMap<ICellModel, { models: object[]; outputs: IOutput[] }>();

function storedOutputs(cell: ICellModel): IOutput[] {
  const models = outputModels(cell);
  let copy = copies.get(cell);
  if (!copy || !areSame(copy.models, models)) {
    copy = { models, outputs: isCodeCellModel(cell) ? cell.sharedModel.getOutputs() : [] };
    copies.set(cell, copy);
  }
  return copy.outputs;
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
