/** Loaded when the first Vega or Vega-Lite chart has to be drawn. */
import vegaLite from 'vega-lite.min.js';
import * as themes from 'vega-themes';
import vega from 'vega.min.js';

import { serveJobs } from './inside/serve';
import { drawVega, imitatePage } from './inside/vega';
import { IProgram } from './protocol';

export const program: IProgram = {
  script: [
    `(${String(imitatePage)})()`,
    vega,
    vegaLite,
    `self.vegaThemes = ${JSON.stringify(themes)}`,
    `(${String(serveJobs)})(${String(drawVega)})`
  ].join('\n;'),
  inWorker: true
};
