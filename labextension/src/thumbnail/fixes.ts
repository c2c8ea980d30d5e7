import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';

import { readCell } from './cells';
import { IDescription, isImage } from './description';
import { chooseOutput, correctKey, knownFields, markOnly, removeMarker } from './marker';
import { IEdit } from './model';
import { IFinding, INDEX, MARKER } from './rule';

/** The ways to mend a finding, best first. */
export function fixesFor(
  finding: IFinding,
  { cover, source, tiles }: IDescription,
  trans: TranslationBundle
): IEdit[] {
  const { cause, cell, cells: [first = cell] = [], code, keys, severity } = finding;
  const own = tiles.filter(tile => tile.cell === cell && isImage(tile)).map(tile => tile.output!);
  const usable = tiles.filter(tile => !tile.obstacle);
  const other = usable.filter(tile => tile.cell === cell).at(-1) ?? usable.at(-1);

  const fix = (label: string, apply: IEdit['apply']): IEdit => ({ label, cell, apply });
  const remove = fix(trans.__('Remove Marker'), (_, marked) => removeMarker(marked));
  /** The image that the marker seems to have meant, else the cell's last. */
  const useOwn: IEdit['apply'] = (notebook, marked) =>
    chooseOutput(notebook, marked, own.find(n => n === meantOutput(marked)) ?? own.at(-1)!);
  const useOther: IEdit[] = other
    ? [
        {
          label: trans.__("Use Cell %1's Image", other.cell + 1),
          cell: other.cell,
          apply: (notebook, chosen) => chooseOutput(notebook, chosen, other.output!)
        }
      ]
    : [];
  const unhide =
    cause === 'hidden-cell'
      ? [fix(trans.__('Show Cell in Sphinx'), (_, hidden) => hidden.deleteMetadata('nbsphinx'))]
      : [];

  if (code === 'last-image-omitted') {
    return [...useOther, ...unhide];
  }
  if (severity === 'info') {
    return [];
  }
  switch (code) {
    case 'marker-image-omitted':
      return [...useOther, ...unhide, remove];
    case 'marker-split-streams':
      return [fix(trans.__('Join the Printed Text'), useOwn)];
    case 'marker-duplicate':
      return [
        fix(trans.__('Keep Only This Marker'), keepOnly),
        { label: trans.__("Keep Only Cell %1's", first + 1), cell: first, apply: keepOnly },
        remove
      ];
    case 'marker-invalid-keys': {
      const label = !keys
        ? trans.__('Correct or Remove Unknown Keys')
        : keys.some(correctKey)
          ? trans.__('Correct the Keys')
          : trans.__('Remove Unknown Keys');
      return [fix(label, (_, marked) => marked.setMetadata(MARKER, knownFields(marked))), remove];
    }
  }
  if (own.length > 0) {
    return [fix(trans.__("Use This Cell's Image"), useOwn), remove];
  }
  if (code === 'marker-not-object' || (code === 'marker-bad-index' && tiles.length === 0)) {
    return [fix(trans.__("Use This Cell's Last Output"), markOnly), remove];
  }
  return cover && source === 'marker' ? [...useOther, remove] : [remove];
}

function meantOutput(cell: ICellModel): number {
  return Number(knownFields(cell)[INDEX] ?? readCell(cell).outputs.length - 1);
}

function keepOnly(notebook: INotebookModel, cell: ICellModel): void {
  markOnly(notebook, cell, knownFields(cell)[INDEX] ?? undefined);
}
