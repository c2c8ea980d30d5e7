/**
 * Pictures of Plotly and Vega charts, drawn in the browser from their JSON. Read this file first, then
 * renderer.ts (limits), frame.ts (the sandbox) and inside/ (what runs in it).
 */
import { Drawing, Library } from './protocol';
import { Renderer } from './renderer';
import { DrawingStore } from './store';

export interface IChart {
  library: Library;
  mediaType: string;
  sha256: string;
  fetchSpec: () => Promise<Blob>;
}

/** No drawing starts until the keyboard has rested for this long. */
const TYPING_PAUSE_MS = 400;

/** Gives a chart's stored picture, or draws it when its turn comes. */
export class ChartLoader {
  constructor() {
    window.addEventListener('input', () => (this._lastInput = Date.now()), true);
  }

  async load(chart: IChart, signal: AbortSignal): Promise<Drawing> {
    const stored = await this._store.get(chart.sha256);
    if (stored) {
      return stored;
    }
    const drawn = this._queues[chart.library].then(() => this._draw(chart, signal));
    this._queues[chart.library] = drawn.catch(() => undefined);
    return drawn;
  }

  private async _draw(chart: IChart, signal: AbortSignal): Promise<Drawing> {
    while (Date.now() - this._lastInput < TYPING_PAUSE_MS) {
      await new Promise(resolve => setTimeout(resolve, TYPING_PAUSE_MS / 4));
    }
    signal.throwIfAborted();
    // Another view may have asked for the same chart first.
    let drawing = await this._store.get(chart.sha256);
    if (!drawing) {
      drawing = await this._renderers[chart.library].draw(await chart.fetchSpec(), chart.mediaType);
      await this._store.put(chart.sha256, drawing);
    }
    return drawing;
  }

  private readonly _store = new DrawingStore();
  private readonly _renderers = {
    plotly: new Renderer(() => import(/* webpackChunkName: "plotly" */ './plotly')),
    vega: new Renderer(() => import(/* webpackChunkName: "vega" */ './vega'))
  };
  private readonly _queues: Record<Library, Promise<unknown>> = {
    plotly: Promise.resolve(),
    vega: Promise.resolve()
  };
  private _lastInput = 0;
}
