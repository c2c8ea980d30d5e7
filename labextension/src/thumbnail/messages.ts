/** The panel's words for a finding. Unlike the server's, they count cells from 1. */
import { TranslationBundle } from '@jupyterlab/translation';

import { IDescription, ITile } from './description';

const NAMED_AT_MOST = 5;

export function messageOf(
  finding: IDescription['findings'][number],
  { cover, source }: IDescription,
  trans: TranslationBundle
): string {
  const { code, cause, cell, cells = [], keys, message, severity } = finding;
  if (code === 'marker-duplicate') {
    const numbers = cells.slice(0, NAMED_AT_MOST).map(number => String(number + 1));
    if (cells.length > NAMED_AT_MOST) {
      numbers.push(trans.__('%1 more', cells.length - NAMED_AT_MOST));
    }
    return trans.__(
      'The thumbnail marker is on cells %1 and %2. Remove all but one.',
      numbers.slice(0, -1).join(', '),
      numbers.at(-1)
    );
  }
  if (severity === 'info' && code.startsWith('marker-')) {
    return trans.__('Sphinx will run this notebook and use cell %1.', cell + 1);
  }
  if (code === 'marker-no-image' && cover && source === 'marker') {
    return trans.__(
      'Sphinx cannot use this: it needs an SVG, PNG or JPEG output. In a Sphinx project the marker is an error.'
    );
  }
  if (message) {
    return message;
  }
  const messages: Record<string, string> = {
    'marker-not-object': trans.__(
      'The thumbnail marker is not a JSON object. Set "nbsphinx-thumbnail" to {}, or remove it.'
    ),
    'marker-invalid-keys': trans.__(
      'The thumbnail marker has unknown keys (%1). Keep only "output-index" and "tooltip".',
      keys
        ?.slice(0, NAMED_AT_MOST)
        .map(key => key.slice(0, 40))
        .join(', ')
    ),
    'marker-not-code-cell': trans.__(
      'The thumbnail marker is not on a code cell. Move it to a cell that shows an image.'
    ),
    'marker-no-outputs': trans.__(
      'The thumbnail marker is on a cell with no outputs. Run the cell and save, or move the marker.'
    ),
    'marker-bad-index': trans.__(
      'The thumbnail marker names an output that the cell does not have.'
    ),
    'marker-no-image': trans.__(
      'The thumbnail marker points at an output that Sphinx cannot use, as it is not an SVG, PNG or JPEG image. Point "output-index" at an image, or move the marker.'
    ),
    'marker-split-streams': trans.__(
      'The thumbnail marker follows printed text that is stored in pieces, so Sphinx will show another image or none.'
    ),
    'marker-image-omitted': trans.__(
      'A Sphinx gallery will lack the marked image. %1',
      cause && obstacleText(cause, trans)
    ),
    'last-image-omitted': trans.__(
      'A Sphinx gallery would lack the last image. %1',
      cause && obstacleText(cause, trans)
    )
  };
  return messages[code] ?? code;
}

export function obstacleText(
  obstacle: NonNullable<ITile['obstacle']>,
  trans: TranslationBundle
): string {
  return {
    'hidden-cell': trans.__('Sphinx hides its cell.'),
    'not-rendered': trans.__(
      'It comes with HTML or another format, which Sphinx shows in its place.'
    ),
    renamed: trans.__('Its metadata has a "filename", which the gallery does not follow.'),
    chart: trans.__('Sphinx cannot use an interactive chart.'),
    format: trans.__('Sphinx can use only an SVG, PNG or JPEG output.')
  }[obstacle];
}
