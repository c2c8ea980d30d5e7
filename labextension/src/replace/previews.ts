import { asRequestError, RequestError } from '../client/errors';
import { INotebookHit, ISearchRequest } from '../client/types';
import { IServices } from '../tokens';
import { NotebookEditor } from './editor';
import { NotebookChanges } from './notebookchanges';
import { OpenDocuments } from './tabs';
import { Skip } from './types';

/** The query, and where it looks. */
export type Search = Omit<ISearchRequest, 'offset' | 'limit'>;

export interface IEditorOptions {
  signal?: AbortSignal;
  /** The index does not have the term in this notebook, so the server must check the filters. */
  unlisted?: boolean;
}

export interface IPreviewsOptions {
  services: Pick<IServices, 'client'>;
  documents: OpenDocuments;
  editorFor: (search: Search, options: IEditorOptions) => NotebookEditor;
}

export interface IProgress {
  done: number;
  total: number;
}

export interface IListing {
  /** Those with something to show, by path. */
  notebooks: NotebookChanges[];
  hasMore: boolean;
}

const MAX_PAGE_SIZE = 500;
/** More would keep other requests waiting, in the browser and on the server. */
const PREVIEWS_AT_ONCE = 2;
const INDEXING_PAUSE_MS = 500;

/** Finds and previews the notebooks of a query, and keeps each preview until its notebook changes. */
export class Previews {
  constructor(private readonly _options: IPreviewsOptions) {}

  /** At least so many of the search's results. `Infinity` also waits for an index that is behind. */
  async list(
    search: Search,
    wanted: number,
    signal: AbortSignal,
    onProgress: (progress: IProgress) => void
  ): Promise<IListing> {
    const key = JSON.stringify(search);
    if (key !== this._key) {
      this._key = key;
      this._known.clear();
      this._signatures.clear();
    }
    if (!search.q.trim()) {
      return { notebooks: [], hasMore: false };
    }
    const { hits, doubtful, hasMore } = await this._find(search, wanted, signal);
    const unsaved = this._options.documents.list().filter(document => document.dirty);
    const paths = [...new Set([...hits.keys(), ...unsaved.map(each => each.path), ...doubtful])];
    const queue = paths.entries();
    const work = async () => {
      for (const [done, path] of queue) {
        signal.throwIfAborted();
        onProgress({ done, total: paths.length });
        await this._preview(path, hits.get(path), search, signal);
      }
    };
    await Promise.all(Array.from({ length: PREVIEWS_AT_ONCE }, work));
    const notebooks = withoutPartners(paths.flatMap(path => this._known.get(path) ?? []));
    return { notebooks, hasMore };
  }

  /** Have these, or all, previewed afresh. What the user left out of them stays left out. */
  expire(paths: Iterable<string> = this._signatures.keys()): void {
    for (const path of paths) {
      this._signatures.delete(path);
    }
  }

  private async _find(search: Search, wanted: number, signal: AbortSignal) {
    const needsAll = wanted === Infinity;
    const hits = new Map<string, INotebookHit>();
    for (let offset = 0; ;) {
      const limit = Math.min(wanted - offset, MAX_PAGE_SIZE);
      const page = await this._options.services.client.search(
        { ...search, offset, limit },
        { signal, background: true }
      );
      if (needsAll && page.problems[0]) {
        throw new RequestError(page.problems[0].code, page.problems[0].message);
      } else if (needsAll && page.indexing) {
        await new Promise(resolve => setTimeout(resolve, INDEXING_PAUSE_MS));
        continue;
      }
      page.results.forEach(hit => hits.set(hit.path, hit));
      offset += limit;
      if (page.results.length < limit || offset >= wanted) {
        return { hits, doubtful: page.partly_indexed, hasMore: page.total > offset };
      }
    }
  }

  /** Unless neither the index nor an open document has news of it. */
  private async _preview(
    path: string,
    hit: INotebookHit | undefined,
    search: Search,
    signal: AbortSignal
  ): Promise<void> {
    const notebook = this._known.get(path) ?? new NotebookChanges(path);
    const signature = () => {
      const paths = [path, ...(notebook.preview?.files.map(file => file.path) ?? [])];
      const open = this._options.documents.list().filter(each => paths.includes(each.path));
      return JSON.stringify([hit?.modified, hit?.size, hit?.match_count, open]);
    };
    const before = signature();
    if (this._signatures.get(path) === before && !notebook.isBlocked) {
      return;
    }
    const editor = this._options.editorFor(search, { signal, unlisted: !hit });
    const answer = await editor.preview(path).catch((error: unknown) => ({ error }));
    signal.throwIfAborted();
    if (!('error' in answer)) {
      notebook.update(answer);
    } else if (answer.error instanceof Skip) {
      notebook.error = answer.error;
    } else {
      const error = asRequestError(answer.error);
      if (error.reason === 'not-found') {
        return void this._known.delete(path);
      } else if (error.reason === 'not-one-term' || error.isUnreachable) {
        throw error;
      }
      notebook.error = error;
    }
    this._known.set(path, notebook);
    this._signatures.set(path, before);
  }

  private readonly _known = new Map<string, NotebookChanges>();
  private readonly _signatures = new Map<string, string>();
  /** The query that they are for. */
  private _key = '';
}

/** Several files of one pair may be found, and each one's preview is that of them all. */
function withoutPartners(notebooks: NotebookChanges[]): NotebookChanges[] {
  const covered = new Set<string>();
  return notebooks.filter(({ path, preview, isWorthListing }) => {
    const paths = [path, ...(preview?.files.map(file => file.path) ?? [])];
    const isNew = !paths.some(each => covered.has(each));
    paths.forEach(each => covered.add(each));
    return isNew && isWorthListing;
  });
}
