/**
 * A document that someone else has open under jupyter-collaboration.
 *
 * Writing its file would throw away what they have not saved, so this page joins the document for
 * a moment, with no view and no kernel.
 */
import { JupyterFrontEnd } from '@jupyterlab/application';

import { IHandle } from './editor';
import { contentOf, editModel } from './sharedmodel';
import { Skip } from './types';

const PATIENCE_MS = 30_000;
const POLL_MS = 100;

interface IJoinOptions {
  /** With its drive. */
  path: string;
  asNotebook: boolean;
  /** Whether the server's copy has changed since it was previewed. */
  hasArrived: () => Promise<boolean>;
  isOpenHere: () => boolean;
}

export async function sharedDocument(
  app: JupyterFrontEnd,
  options: IJoinOptions
): Promise<IHandle> {
  const { path, asNotebook, hasArrived, isOpenHere } = options;
  const { contents } = app.serviceManager;
  // jupyter-collaboration 3 has a drive of its own; later versions name a provider here.
  const { contentProviderId } =
    app.docRegistry.getWidgetFactory(asNotebook ? 'Notebook' : 'Editor') ?? {};
  const [type, format] = asNotebook ? (['notebook', 'json'] as const) : (['file', 'text'] as const);
  const model = contents
    .getSharedModelFactory(path, { contentProviderId })
    ?.createNew({ path: contents.localPath(path), format, contentType: type, collaborative: true });
  if (!model) {
    throw new Skip('open-elsewhere');
  }
  // It keeps one connection for each path, and would close that of a view opened meanwhile.
  const release = () => void (isOpenHere() || model.dispose());
  try {
    await inTime(contents.get(path, { type, format, content: true, contentProviderId }));
  } catch (error) {
    release();
    throw error;
  }
  const content = contentOf(model);
  return {
    isOpen: true,
    content,
    release,
    write: async edits => {
      editModel(model, content, edits);
      const deadline = Date.now() + PATIENCE_MS;
      while (edits.length > 0 && !(await hasArrived())) {
        if (Date.now() > deadline) {
          throw new Skip('no-answer');
        }
        await new Promise(resolve => setTimeout(resolve, POLL_MS));
      }
    }
  };
}

function inTime<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Skip('no-answer')), PATIENCE_MS);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
