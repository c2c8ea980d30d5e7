import { ICodeCellModel, isCodeCellModel } from '@jupyterlab/cells';
import { MultilineString } from '@jupyterlab/nbformat';
import { INotebookModel } from '@jupyterlab/notebook';

import { IImageChoice } from './marker';
import { imageType, joinLines } from './outputs';

type OutputModel = ReturnType<ICodeCellModel['outputs']['get']>;

/** An image output of an open notebook, saved or not. */
export interface IOpenImage extends IImageChoice {
  cellIndex: number;
  /** Its place among the outputs as shown. */
  outputIndex: number;
  url: string;
}

const urls = new WeakMap<OutputModel, string | null>();

function dataUrl(output: OutputModel): string | null {
  const { data } = output;
  const type = imageType(output.type, data);
  if (!type) {
    return null;
  }
  const content = joinLines(data[type] as MultilineString);
  return type === 'image/svg+xml'
    ? `data:${type};charset=utf-8,${content.replace(/[%#\s]/g, encodeURIComponent)}`
    : `data:${type};base64,${content}`;
}

export function imagesOfCell(cell: ICodeCellModel, cellIndex: number): IOpenImage[] {
  const images: IOpenImage[] = [];
  for (let outputIndex = 0; outputIndex < cell.outputs.length; outputIndex++) {
    const output = cell.outputs.get(outputIndex);
    if (!urls.has(output)) {
      urls.set(output, dataUrl(output));
    }
    const url = urls.get(output);
    if (url) {
      images.push({ cell, cellIndex, outputIndex, ordinal: images.length, url });
    }
  }
  return images;
}

export function imagesOfNotebook(notebook: INotebookModel): IOpenImage[] {
  return [...notebook.cells].flatMap((cell, index) =>
    isCodeCellModel(cell) ? imagesOfCell(cell, index) : []
  );
}
