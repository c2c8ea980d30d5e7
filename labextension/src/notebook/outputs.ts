/**
 * A cell's outputs have two numberings: as stored, and with adjacent streams merged, which is
 * what JupyterLab shows and what nbsphinx names its image files after.
 */
import { ICodeCellModel } from '@jupyterlab/cells';
import { IOutput, isStream, MultilineString } from '@jupyterlab/nbformat';

/** In nbsphinx's order of preference. */
const IMAGE_TYPES = ['image/svg+xml', 'image/png', 'image/jpeg'];

export function joinLines(text: MultilineString): string {
  return Array.isArray(text) ? text.join('') : text;
}

export function imageType(outputType: string, data: unknown): string | undefined {
  const isDisplay = outputType === 'display_data' || outputType === 'execute_result';
  return isDisplay && typeof data === 'object' && data !== null
    ? IMAGE_TYPES.find(type => type in data)
    : undefined;
}

export function mergeStreams(outputs: IOutput[]): IOutput[] {
  const merged: IOutput[] = [];
  for (const output of outputs) {
    const last = merged.at(-1);
    if (last && isStream(last) && isStream(output) && last.name === output.name) {
      merged[merged.length - 1] = { ...last, text: joinLines(last.text) + joinLines(output.text) };
    } else {
      merged.push(output);
    }
  }
  return merged;
}

/** Where a stored output is shown, and after how many lines of the streams merged into it. */
export function shownPosition(
  cell: ICodeCellModel,
  storedIndex: number
): { index: number; linesBefore: number } {
  const stored = cell.sharedModel.getOutputs();
  const merged = mergeStreams(stored.slice(0, storedIndex + 1));
  return {
    index: merged.length - 1,
    linesBefore: countLines(merged.at(-1)) - countLines(stored[storedIndex])
  };
}

function countLines(output: IOutput | undefined): number {
  return output && isStream(output) ? joinLines(output.text).split('\n').length : 0;
}
