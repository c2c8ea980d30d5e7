/** Jupyter Notebook shows each document in a browser tab of its own, reached only by URL. */
import { JupyterFrontEnd } from '@jupyterlab/application';
import { PageConfig, URLExt } from '@jupyterlab/coreutils';
import { NotebookPanel } from '@jupyterlab/notebook';

/** `tree`, `notebooks` and so on in Jupyter Notebook; empty in JupyterLab. */
export function notebookPage(): string {
  return PageConfig.getOption('notebookPage');
}

/** Tell the path of the one document that such a page shows, and again when it is renamed. */
export function followPageDocument(
  shell: JupyterFrontEnd.IShell,
  onPath: (path: string) => void
): void {
  if (notebookPage()) {
    shell.currentChanged?.connect(() => {
      const { context } = (shell.currentWidget ?? {}) as Partial<Pick<NotebookPanel, 'context'>>;
      if (context) {
        onPath(context.path);
        context.pathChanged.connect((_, path) => onPath(path));
      }
    });
  }
}

/** Open another page, and hand it a message. In the fragment, which no server logs. */
export function openPage(
  page: 'tree' | 'notebooks' | 'edit',
  path: string,
  message?: object
): void {
  const url = `${URLExt.join(PageConfig.getBaseUrl(), page)}/${URLExt.encodeParts(path)}`;
  const fragment = message ? FRAGMENT + encodeURIComponent(JSON.stringify(message)) : '';
  // Left to itself, either page would pick the view by the file's suffix.
  const factory =
    page === 'edit' ? 'Editor' : page === 'notebooks' && !path.endsWith('.ipynb') && 'Notebook';
  window.open(url + (factory ? `?factory=${factory}` : '') + fragment, '_blank', 'noopener');
}

const FRAGMENT = '#nbextract=';

/** Read when the module loads, before the router rewrites the URL. */
export const pageMessage = takeMessage();

function takeMessage(): Record<string, unknown> | null {
  const { hash, pathname, search } = window.location;
  if (!hash.startsWith(FRAGMENT)) {
    return null;
  }
  window.history.replaceState(window.history.state, '', pathname + search);
  try {
    return JSON.parse(decodeURIComponent(hash.slice(FRAGMENT.length))) as Record<string, unknown>;
  } catch {
    return null; // A link that was cut short still opens its page.
  }
}
