/**
 * The gallery as it was just before a reload.
 *
 * Jupyter Notebook stores no layout, and JupyterLab stores its own late and on the server, which is no
 * place for a scroll position. Session storage belongs to one browser tab, as the gallery does.
 */
import { PageConfig } from '@jupyterlab/coreutils';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { notebookPage } from '../browsertabs';

export interface IMemory {
  args: ReadonlyPartialJSONObject;
  position: number;
  isInFront: boolean;
}

function key(): string {
  const page = notebookPage() || `lab/${PageConfig.getOption('workspace')}`;
  return `nbextract-gallery:${PageConfig.getBaseUrl()}${page}`;
}

/** Asks for the gallery's state, or null if there is no gallery, as the page goes. */
export function rememberOnLeaving(state: () => IMemory | null): void {
  window.addEventListener('pagehide', () => sessionStorage.setItem(key(), JSON.stringify(state())));
}

/** Null if the user came by a link or an address: that names a folder of its own. */
export function recall(): IMemory | null {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const stored = arrival?.type === 'navigate' ? null : sessionStorage.getItem(key());
  return stored ? (JSON.parse(stored) as IMemory | null) : null;
}
