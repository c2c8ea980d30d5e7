/** What the page and the frame that draws its charts say to each other. */

export type Library = 'plotly' | 'vega';

/** Why a chart has no picture. */
export type Obstacle =
  'remote-data' | 'map-tiles' | 'no-webgl' | 'too-large' | 'too-slow' | 'invalid';

/** A picture as a data URL, or why there is none. */
export type Drawing = { url: string } | { obstacle: Obstacle; detail?: string };

export interface IJob {
  /** The chart's JSON. It is parsed in the frame. */
  spec: Blob;
  mediaType: string;
  /** The picture's longest side, in pixels. */
  size: number;
  /** When to give up, by `Date.now()`. */
  deadline: number;
  /** Give up after this many milliseconds without a turn of the event loop. */
  longestPause: number;
}

/** A library with the code that drives it, as text. */
export interface IProgram {
  script: string;
  inWorker: boolean;
}
