/**
 * The functions in this folder run inside the frame. They get there as text, by `toString()`, so each
 * may use its arguments and the browser's globals, and nothing else of its module.
 */
import type { Drawing, IJob, IProgram } from '../protocol';

/** Resolves to the picture's data URL, or calls `refuse`. */
export type Draw = (job: IJob, refuse: (drawing: Drawing) => never) => Promise<string>;

/** The frame's only script: it starts the program that the page sends. */
export function startProgram(): void {
  self.onmessage = (event: MessageEvent<IProgram>) => {
    const { script, inWorker } = event.data;
    if (event.source !== parent) {
      return;
    } else if (inWorker) {
      self.onmessage = null;
      new Worker(URL.createObjectURL(new Blob([script]))).postMessage(null, [...event.ports]);
    } else {
      (0, eval)(script);
      self.onmessage?.(event);
    }
  };
}

/** Says that it is ready, then answers each job once. */
export function serveJobs(draw: Draw): void {
  self.onmessage = ({ ports: [port] }) => {
    self.onmessage = null;
    if (!port) {
      return;
    }
    port.onmessage = ({ data: job }: MessageEvent<IJob>) => {
      let isAnswered = false;
      const answer = (drawing: Drawing) => {
        if (!isAnswered) {
          isAnswered = true;
          port.postMessage(drawing);
        }
      };
      // It answers before it throws, because both libraries swallow some errors.
      const refuse = (drawing: Drawing) => {
        answer(drawing);
        throw new Error('The chart is not drawn');
      };
      draw(job, refuse).then(
        url => answer({ url }),
        error => answer({ obstacle: 'invalid', detail: String(error).slice(0, 300) })
      );
    };
    port.postMessage('ready');
  };
}
