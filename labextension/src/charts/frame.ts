import { startProgram } from './inside/serve';
import { Drawing, IJob, IProgram } from './protocol';

/** No request of any kind. A worker inherits this. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; " +
  'img-src data: blob:; worker-src blob:';

/** For a page whose own policy keeps the frame's script from running. */
const LONGEST_START_MS = 30_000;

/** A frame with an origin of its own, in which one library draws one chart at a time. */
export class ChartFrame {
  static async start(program: IProgram): Promise<ChartFrame> {
    const frame = new ChartFrame(program);
    if ((await frame._nextMessage(Date.now() + LONGEST_START_MS)) === null) {
      frame.dispose();
      throw new Error('The frame that draws charts did not start');
    }
    return frame;
  }

  private constructor(program: IProgram) {
    const node = this._node;
    node.className = 'nbx-ChartFrame';
    node.inert = true;
    node.setAttribute('aria-hidden', 'true');
    node.sandbox.add('allow-scripts');
    node.srcdoc =
      `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">` +
      `<script>(${String(startProgram)})()</script>`;
    const send = () => node.contentWindow?.postMessage(program, '*', [this._channel.port2]);
    node.addEventListener('load', send, { once: true });
    document.body.append(node);
  }

  /** After `too-slow` the frame is of no more use. */
  async draw(job: IJob): Promise<Drawing> {
    this._channel.port1.postMessage(job);
    const drawing = (await this._nextMessage(job.deadline)) as Drawing | null;
    if (drawing && 'url' in drawing && !drawing.url.startsWith('data:image/png;')) {
      return { obstacle: 'invalid' };
    }
    return drawing ?? { obstacle: 'too-slow' };
  }

  /** This ends its worker too. */
  dispose(): void {
    this._channel.port1.close();
    this._node.remove();
  }

  private _nextMessage(deadline: number): Promise<unknown> {
    return new Promise(resolve => {
      const timer = setTimeout(() => resolve(null), deadline - Date.now());
      this._channel.port1.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(data);
      };
    });
  }

  private readonly _node = document.createElement('iframe');
  private readonly _channel = new MessageChannel();
}
