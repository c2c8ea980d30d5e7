/**
 * nbsphinx's rule for a notebook's thumbnail, and where a built gallery will differ from it.
 *
 * The server has the same rule for a saved file, in notebook/thumbnail.py and notebook/sphinx.py.
 * tests/thumbnails/cases.json holds the two together, and both to a real build.
 */
import { IOutput, MultilineString } from '@jupyterlab/nbformat';
import { JSONExt, PartialJSONObject, PartialJSONValue } from '@lumino/coreutils';

import { IWarning, Omission } from '../client/types';
import { imageType, joinLines, mergeStreams } from '../notebook/outputs';

export const MARKER = 'nbsphinx-thumbnail';
export const INDEX = 'output-index';

/** What the rule needs of a cell. Its outputs are as they would be saved. */
export interface IRuleCell {
  isCode: boolean;
  hasSource: boolean;
  hasRun: boolean;
  metadata: PartialJSONObject;
  outputs: IOutput[];
}

interface INumberedCell extends IRuleCell {
  number: number;
}

/** A warning, with what its message needs in place of the message. */
export interface IFinding extends Pick<IWarning, 'code' | 'severity'> {
  cell: number;
  cause?: Omission;
  keys?: string[];
  cells?: number[];
}

export interface IVerdict {
  thumbnail: { cell: number; output: number } | null;
  findings: IFinding[];
  /** Whether Sphinx will run the notebook. */
  executes: boolean;
}

const ABOUT_OUTPUTS = [
  'marker-no-outputs',
  'marker-bad-index',
  'marker-no-image',
  'marker-split-streams',
  'marker-image-omitted'
];

/** What a built page shows in preference to an output's image. SVG alone beats LaTeX. */
const SHOWN_INSTEAD = [
  'application/vnd.jupyter.widget-state+json',
  'application/vnd.jupyter.widget-view+json',
  'application/javascript',
  'text/html',
  'text/markdown',
  'text/latex'
];

/** `execute` is nbsphinx's setting in the notebook's metadata. */
export function judge(
  notebook: IRuleCell[],
  execute: unknown,
  fallback: 'last' | 'first'
): IVerdict {
  const cells = notebook.map((cell, number) => ({ ...cell, number }));
  const executes = willExecute(cells, execute);
  const marked = cells.filter(cell => isMarked(cell.metadata));
  const cell = marked.find(each => each.isCode) ?? marked[0];
  if (!cell) {
    return { ...withoutMarker(cells, fallback), executes };
  }
  const found = faults(marked);
  const isRun =
    executes && cell.isCode && cell.hasSource && !hasTag(cell.metadata, 'skip-execution');
  const present = found.length > 0 ? found : aboutTheMarkedImage(cell);
  return {
    thumbnail: found.length > 0 ? null : { cell: cell.number, output: markedOutput(cell) ?? 0 },
    findings: isRun ? beforeARun(cell, present) : present,
    executes
  };
}

export function isMarked(metadata: PartialJSONObject): boolean {
  return MARKER in metadata || hasTag(metadata, MARKER);
}

export function markerFields(metadata: PartialJSONObject): PartialJSONObject {
  return asObject(metadata[MARKER]) ?? {};
}

/** The output that a marked cell names, which it may not have. Null if that is no output's number. */
export function markedOutput({ metadata, outputs }: IRuleCell): number | null {
  const index = markerFields(metadata)[INDEX] ?? Math.max(outputs.length - 1, 0);
  return typeof index === 'number' && Number.isInteger(index) && index >= 0 ? index : null;
}

/** Why a build will have no file for this image under the name that its gallery links to. */
export function omission({ metadata }: IRuleCell, output: IOutput): Omission | null {
  const isSvg = typeOf(output) === 'image/svg+xml';
  const data = asObject(output.data) ?? {};
  if (metadata.nbsphinx === 'hidden') {
    return 'hidden-cell';
  }
  if (SHOWN_INSTEAD.some(type => type in data && !(isSvg && type === 'text/latex'))) {
    return 'not-rendered';
  }
  return asObject(output.metadata)?.filename ? 'renamed' : null;
}

function willExecute(cells: IRuleCell[], execute: unknown): boolean {
  if (typeof execute === 'string' && execute !== 'auto') {
    return execute === 'always';
  }
  const code = cells.filter(cell => cell.isCode);
  return (
    code.some(cell => cell.hasSource) && !code.some(cell => cell.hasRun || cell.outputs.length)
  );
}

function withoutMarker(
  cells: INumberedCell[],
  fallback: 'last' | 'first'
): Omit<IVerdict, 'executes'> {
  const images = cells.flatMap(cell =>
    cell.outputs.flatMap((image, output) => (typeOf(image) ? [{ cell, image, output }] : []))
  );
  const [chosen, last] = [images.at(fallback === 'last' ? -1 : 0), images.at(-1)];
  const cause = last && omission(last.cell, last.image);
  return {
    thumbnail: chosen ? { cell: chosen.cell.number, output: chosen.output } : null,
    findings: cause ? [{ ...fault('last-image-omitted', last.cell), severity: 'info', cause }] : []
  };
}

/** Every fault of the markers, judged by the outputs that the notebook has now. */
function faults(marked: INumberedCell[]): IFinding[] {
  const code = marked.filter(cell => cell.isCode);
  return marked.flatMap(cell => {
    const found = formFaults(cell);
    if (!cell.isCode) {
      found.push(fault('marker-not-code-cell', cell));
    } else if (cell === code[0] && found.length === 0) {
      found.push(...outputFaults(cell));
    } else if (cell === code[1]) {
      found.push({ ...fault('marker-duplicate', cell), cells: code.map(each => each.number) });
    }
    return found;
  });
}

function formFaults(cell: INumberedCell): IFinding[] {
  const { metadata } = cell;
  if (MARKER in metadata && !asObject(metadata[MARKER])) {
    return [fault('marker-not-object', cell)];
  }
  const keys = Object.keys(markerFields(metadata)).filter(
    key => key !== INDEX && key !== 'tooltip'
  );
  return keys.length > 0 ? [{ ...fault('marker-invalid-keys', cell), keys: keys.sort() }] : [];
}

function outputFaults(cell: INumberedCell): IFinding[] {
  const output = cell.outputs[markedOutput(cell) ?? -1];
  if (!output) {
    return [fault(cell.outputs.length === 0 ? 'marker-no-outputs' : 'marker-bad-index', cell)];
  }
  return typeOf(output) ? [] : [fault('marker-no-image', cell)];
}

/** The run replaces the marked cell's outputs, so what is wrong with the present ones is no fault. */
function beforeARun(cell: INumberedCell, found: IFinding[]): IFinding[] {
  const certain = found.filter(({ code }) => !ABOUT_OUTPUTS.includes(code));
  if (markedOutput(cell) === null) {
    certain.push(fault('marker-bad-index', cell));
  }
  if (certain.length > 0) {
    return certain;
  }
  if (cell.metadata.nbsphinx === 'hidden') {
    return [{ ...fault('marker-image-omitted', cell), cause: 'hidden-cell' }];
  }
  return found.map(finding => ({ ...finding, severity: 'info' }));
}

function aboutTheMarkedImage(cell: INumberedCell): IFinding[] {
  // nbsphinx numbers the marker by the stored outputs, and the files by the merged ones.
  const index = markedOutput(cell) ?? 0;
  const [chosen, shown] = [cell.outputs[index]!, mergeStreams(cell.outputs)[index]];
  if (shown && imageOf(shown) === imageOf(chosen) && !omission(cell, shown)) {
    return [];
  }
  const cause = omission(cell, chosen);
  return [
    cause ? { ...fault('marker-image-omitted', cell), cause } : fault('marker-split-streams', cell)
  ];
}

function fault(code: string, cell: INumberedCell): IFinding {
  return { code, cell: cell.number, severity: 'warning' };
}

function hasTag({ tags }: PartialJSONObject, tag: string): boolean {
  return (Array.isArray(tags) || typeof tags === 'string') && tags.includes(tag);
}

function typeOf(output: IOutput): string | undefined {
  return imageType(output.output_type, output.data);
}

function imageOf(output: IOutput): string | undefined {
  const type = typeOf(output);
  return type && joinLines(asObject(output.data)?.[type] as MultilineString);
}

function asObject(value: PartialJSONValue | undefined): PartialJSONObject | null {
  return value && JSONExt.isObject(value) ? value : null;
}
