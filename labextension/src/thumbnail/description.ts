/** What the panel says of a notebook: worked out from its model if it is open, else from the server's reading. */
import { PageConfig } from '@jupyterlab/coreutils';
import { IMimeBundle, IOutput, MultilineString } from '@jupyterlab/nbformat';
import { INotebookModel } from '@jupyterlab/notebook';

import { IDocument, IFigure, Omission } from '../client/types';
import { imageType, joinLines } from '../notebook/outputs';
import { currentIndex } from '../notebook/savedcells';
import { readCell, savedNumber } from './cells';
import { readTooltip } from './marker';
import { IFinding, isMarked, judge, markedOutput, omission } from './rule';

/** An output's picture, or one in a Markdown cell. Outputs are numbered as stored. */
export interface ITile {
  cell: number;
  output: number | null;
  /** Why Sphinx cannot show it. Only an SVG, PNG or JPEG output is in its format. */
  obstacle: Omission | 'chart' | 'format' | null;
  /** An open notebook's image. */
  url?: string;
  /** The same picture in the saved file. A chart is drawn from this alone. */
  figure?: IFigure;
}

export interface IDescription {
  /** The pictures that can be chosen. */
  tiles: ITile[];
  cover: ITile | null;
  source: 'marker' | 'last' | 'first';
  tooltip: string;
  /** A saved file's have the server's message too. */
  findings: (IFinding & { message?: string })[];
  executes: boolean;
}

export function isImage({ obstacle }: ITile): boolean {
  return obstacle !== 'chart' && obstacle !== 'format';
}

export function isAboutTheThumbnail({ code }: { code: string }): boolean {
  return code.startsWith('marker-') || code === 'last-image-omitted';
}

export function describeSaved(saved: IDocument): IDescription {
  const { cover, figures, images, sphinx, thumbnail, warnings } = saved;
  const tiles = new Map<string, ITile>();
  for (const figure of figures.filter(({ output }) => output !== null)) {
    tiles.set(placeOf(figure), figureTile(figure));
  }
  for (const image of images) {
    const place = placeOf(image);
    const obstacle = sphinx.omitted.find(each => placeOf(each) === place)?.cause ?? null;
    tiles.set(place, { ...tiles.get(place), cell: image.cell, output: image.output, obstacle });
  }
  const chosen = thumbnail ?? cover;
  const isMarkedChart = warnings.some(({ code }) => code === 'marker-no-image');
  const isMarkedCover = thumbnail ? thumbnail.source === 'marker' : isMarkedChart;
  return {
    tiles: [...tiles.values()].sort((a, b) => a.cell - b.cell || a.output! - b.output!),
    cover: (chosen && tiles.get(placeOf(chosen))) ?? (cover && figureTile(cover)),
    source: isMarkedCover ? 'marker' : fallback(),
    tooltip: thumbnail?.tooltip ?? '',
    findings: warnings.filter(isAboutTheThumbnail).map(warning => ({
      ...warning,
      cell: warning.cell ?? 0,
      cells: sphinx.marked_cells,
      cause: chosen
        ? sphinx.omitted.find(each => placeOf(each) === placeOf(chosen))?.cause
        : undefined
    })),
    executes: sphinx.executes
  };
}

export function describeOpen(notebook: INotebookModel, saved: IDocument | null): IDescription {
  const cells = [...notebook.cells].map(readCell);
  const setting = notebook.getMetadata('nbsphinx') as { execute?: unknown } | null | undefined;
  const { thumbnail, findings, executes } = judge(cells, setting?.execute, fallback());
  const figures = new Map(saved?.figures.map(figure => [placeOf(figure), figure]));

  const tiles = cells.flatMap((each, cell) => {
    const savedCell = saved && savedNumber(notebook, cell);
    return each.outputs.flatMap((stored, output): ITile[] => {
      const figure = figures.get(placeOf({ cell: savedCell, output }));
      const url = dataUrl(stored);
      if (url) {
        return [{ cell, output, obstacle: omission(each, stored), url, figure }];
      }
      if (figure) {
        return [{ ...figureTile(figure), cell }];
      }
      return savedCell === null && isChart(stored) ? [{ cell, output, obstacle: 'chart' }] : [];
    });
  });

  const marked = cells.findIndex(cell => isMarked(cell.metadata));
  const isMarkedChart = findings.length === 1 && findings[0]?.code === 'marker-no-image';
  const place =
    thumbnail ?? (isMarkedChart ? { cell: marked, output: markedOutput(cells[marked]!) } : null);
  const chosen = place && tiles.find(tile => placeOf(tile) === placeOf(place));
  const isBroken = findings.some(({ severity }) => severity !== 'info');
  return {
    tiles,
    cover: chosen ?? (isBroken ? null : automaticCover(notebook, tiles, saved)),
    source: chosen && marked >= 0 ? 'marker' : fallback(),
    tooltip: readTooltip(notebook),
    findings,
    executes
  };
}

/** For a notebook with no image output: a chart that can be drawn, else a picture in its Markdown. */
function automaticCover(
  notebook: INotebookModel,
  tiles: ITile[],
  saved: IDocument | null
): ITile | null {
  const end = fallback() === 'last' ? -1 : 0;
  const inMarkdown = (saved?.figures ?? [])
    .filter(({ output }) => output === null)
    .map(figure => ({ ...figureTile(figure), cell: currentIndex(notebook, figure.cell) }))
    .filter(({ cell }) => cell >= 0);
  return tiles.filter(({ figure }) => !figure?.obstacle).at(end) ?? inMarkdown.at(end) ?? null;
}

function fallback(): 'last' | 'first' {
  return PageConfig.getOption('nbextractThumbnailFallback') === 'first' ? 'first' : 'last';
}

function placeOf({ cell, output }: { cell: number | null; output: number | null }): string {
  return `${cell}:${output}`;
}

function figureTile(figure: IFigure): ITile {
  const { cell, output, kind } = figure;
  return { cell, output, obstacle: kind === 'image' ? 'format' : 'chart', figure };
}

const urls = new WeakMap<IOutput, string>();

function dataUrl(output: IOutput): string | undefined {
  const type = imageType(output.output_type, output.data);
  if (type && !urls.has(output)) {
    const content = joinLines((output.data as IMimeBundle)[type] as MultilineString);
    urls.set(
      output,
      type === 'image/svg+xml'
        ? `data:${type};charset=utf-8,${content.replace(/[%#\s]/g, encodeURIComponent)}`
        : `data:${type};base64,${content}`
    );
  }
  return urls.get(output);
}

/** Enough to offer a chart that has not been saved, which the server has yet to read. */
function isChart({ data }: IOutput): boolean {
  return Object.entries(data ?? {}).some(([type, content]) =>
    type === 'text/html'
      ? /Plotly\.newPlot\(\s*["']|vegaEmbed\(/.test(joinLines(content as MultilineString))
      : /^application\/vnd\.(plotly|vega|vegalite)\.v\d/.test(type)
  );
}
