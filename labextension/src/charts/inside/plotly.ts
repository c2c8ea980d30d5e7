import type { Draw } from './serve';

interface IFigure {
  data?: { type?: string; geojson?: unknown }[];
  layout?: { width?: number; height?: number };
}

interface IPlotlyGlobals {
  Plotly: { toImage(figure: IFigure, options: object): Promise<string> };
  PlotlyGeoAssets: { topojson: Record<string, unknown> };
  /** Called from plotly.js's loops: see bundling/interruptible.cjs. */
  checkTime: () => void;
}

/** `outlines` holds the countries and coasts of each `geo.scope`, which plotly.js would fetch. */
export function plotlyDrawer(outlines: Record<string, unknown>): Draw {
  const globals = self as unknown as IPlotlyGlobals;
  const scopes = { oceania: outlines.world, antarctica: outlines.world, ...outlines };
  for (const [scope, topology] of Object.entries(scopes)) {
    globals.PlotlyGeoAssets.topojson[`${scope}_110m`] = topology;
    globals.PlotlyGeoAssets.topojson[`${scope}_50m`] = topology;
  }
  const TILED = /^(scatter|choropleth|density)map(box)?$/;
  const FLAT_WEBGL = /^(scatter|scatterpolar)gl$/;
  const ONLY_WEBGL = /3d$|^(surface|isosurface|volume|cone|streamtube|splom|parcoords)$/;
  let hasWebGL: boolean | undefined;
  const lacksWebGL = () => !(hasWebGL ??= !!document.createElement('canvas').getContext('webgl'));

  /** Notebooks outlive plotly.js's versions: since 3 it ignores titles in their older form. */
  const modernise = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) {
      return;
    }
    const part = node as Record<string, unknown>;
    if (typeof part.title === 'string') {
      part.title = { text: part.title, font: part.titlefont, side: part.titleside };
    }
    if (part.type === 'heatmapgl') {
      part.type = 'heatmap';
    }
    // A list that starts with a number or a string is data.
    if (!Array.isArray(node) || typeof node[0] === 'object') {
      Object.values(part).forEach(modernise);
    }
  };

  return async (job, refuse) => {
    let busySince: number | null = null;
    let isOverdue = false;
    globals.checkTime = () => {
      const now = Date.now();
      if (busySince === null) {
        busySince = now;
        setTimeout(() => (busySince = null));
      }
      if ((isOverdue ||= now > job.deadline || now - busySince > job.longestPause)) {
        refuse({ obstacle: 'too-slow' });
      }
    };

    const { data = [], layout = {} } = JSON.parse(await job.spec.text()) as IFigure;
    modernise([data, layout]);
    for (const trace of data) {
      const { type = 'scatter' } = trace;
      if (TILED.test(type)) {
        refuse({ obstacle: 'map-tiles' });
      } else if (typeof trace.geojson === 'string') {
        refuse({ obstacle: 'remote-data' });
      } else if (ONLY_WEBGL.test(type) && lacksWebGL()) {
        refuse({ obstacle: 'no-webgl' });
      } else if (FLAT_WEBGL.test(type) && lacksWebGL()) {
        trace.type = type.slice(0, -2);
      }
    }
    const side = (stated: unknown, usual: number) =>
      Math.max(10, Math.min(5000, Number(stated) || usual));
    const [width, height] = [side(layout.width, 700), side(layout.height, 450)];
    const scale = job.size / Math.max(width, height);
    return globals.Plotly.toImage({ data, layout }, { format: 'png', width, height, scale });
  };
}
