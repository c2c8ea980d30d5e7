import type { Draw } from './serve';

interface ISpec {
  $schema?: string;
  marks?: unknown;
  width?: unknown;
  height?: unknown;
  usermeta?: { embedOptions?: { theme?: string } };
}

interface IView {
  runAsync(): Promise<unknown>;
  scenegraph(): { root: { bounds: { width(): number; height(): number } } };
  toCanvas(scale: number): Promise<OffscreenCanvas>;
  finalize(): void;
}

declare const vega: {
  parse(spec: ISpec, config?: object): object;
  View: new (runtime: object, options: object) => IView;
  logger(): object;
};
declare const vegaLite: { compile(spec: ISpec, options: object): { spec: ISpec } };
declare const vegaThemes: Record<string, object | undefined>;
declare const FileReaderSync: new () => { readAsDataURL(blob: Blob): string };

/** Give a worker the little of a page that Vega needs: canvases, and images from data URLs. */
export function imitatePage(): void {
  class InlineImage extends OffscreenCanvas {
    complete = false;
    onload?: () => void;
    onerror?: () => void;

    constructor() {
      super(1, 1);
    }

    set src(url: string) {
      const decode = async () => {
        const bytes = Uint8Array.from(atob(url.split(',')[1] ?? ''), byte => byte.charCodeAt(0));
        const bitmap = await createImageBitmap(new Blob([bytes]));
        Object.assign(this, { width: bitmap.width, height: bitmap.height, complete: true });
        this.getContext('2d')?.drawImage(bitmap, 0, 0);
      };
      decode().then(
        () => this.onload?.(),
        () => this.onerror?.()
      );
    }
  }
  const document = { createElement: () => new OffscreenCanvas(1, 1), querySelectorAll: () => [] };
  Object.assign(self, { document, Image: InlineImage });
}

export const drawVega: Draw = async (job, refuse) => {
  let spec = JSON.parse(await job.spec.text()) as ISpec;
  const config = vegaThemes[spec.usermeta?.embedOptions?.theme ?? ''];
  // A chart inside HTML has no media type that tells its dialect, and need not name a schema.
  const dialect = `${job.mediaType} ${spec.$schema}`;
  if (/vega-?lite/.test(dialect) || !(spec.marks || /vega[./]v\d/.test(dialect))) {
    spec.width = spec.width === 'container' ? 600 : spec.width;
    spec.height = spec.height === 'container' ? 400 : spec.height;
    spec = vegaLite.compile(spec, { config }).spec;
  }
  const remote = () => new Promise(() => refuse({ obstacle: 'remote-data' }));
  const loader = {
    load: remote,
    sanitize: (href: string) => (/^data:/.test(href) ? Promise.resolve({ href }) : remote())
  };
  // Vega only logs what goes wrong while it runs, and would leave a blank picture.
  const logger = {
    ...vega.logger(),
    error: (error: unknown) => refuse({ obstacle: 'invalid', detail: String(error).slice(0, 300) })
  };
  const view = new vega.View(vega.parse(spec, config), { renderer: 'none', loader, logger });
  try {
    await view.runAsync();
    const { bounds } = view.scenegraph().root;
    const longest = Math.max(
      bounds.width(),
      bounds.height(),
      Number(spec.width) || 0,
      Number(spec.height) || 0
    );
    if (longest === 0) {
      refuse({ obstacle: 'invalid' });
    }
    const canvas = await view.toCanvas(Math.min(3, job.size / longest));
    return new FileReaderSync().readAsDataURL(await canvas.convertToBlob());
  } finally {
    view.finalize();
  }
};
