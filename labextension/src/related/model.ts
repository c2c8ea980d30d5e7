import { Client } from '../client/client';
import { IRelatedHit, IRelatedRequest } from '../client/related';
import { Model } from '../models/model';
import { QueryModel } from '../models/query';
import { StatusModel } from '../models/status';

/** Where to look, and up to how many exact results related ones are still of use. */
export type RelatedScope = Pick<IRelatedRequest, 'folder' | 'recursive'> & { few: number };

export const FEW = 4;
const SHOWN = 10;
/** Half a word is a typo too, so wait until the typing has stopped. */
const PAUSE_MS = 200;

/** Notebooks that are near to a query. It only asks once the exact results are in, and are few. */
export class RelatedModel extends Model {
  constructor(
    private readonly _exact: QueryModel<{ path: string }>,
    private readonly _client: Pick<Client, 'related'>,
    private readonly _status: StatusModel,
    private readonly _scope: () => RelatedScope
  ) {
    super();
    _exact.changed.connect(this._follow, this);
    _status.changed.connect(this._follow, this);
    this._follow();
  }

  corrected: string | null = null;

  /** Those that are not among the exact results. */
  get hits(): IRelatedHit[] {
    const { results } = this._exact;
    return this._hits
      .filter(({ path }) => results.findIndex(exact => exact.path === path) < 0)
      .slice(0, SHOWN);
  }

  override dispose(): void {
    this._request?.abort();
    super.dispose();
  }

  private _follow(): void {
    const { hasQuery, isActive, isSearching, query, results } = this._exact;
    if (isSearching) {
      // What is shown still belongs with the exact results that are.
      this._stop();
      return;
    }
    const { few, ...scope } = this._scope();
    const hasFailed = results.error !== null && results.error.reason !== 'query-too-long';
    const isWanted = hasQuery && !query.regex && !hasFailed && results.total <= few;
    if (!isWanted || results.generation !== this._generation) {
      this._generation = results.generation;
      this._stop();
      this._show([], null);
    }
    const stamp = `${this._status.stamp} ${this._status.value?.meaning.pending === 0}`;
    if (isWanted && isActive && stamp !== this._stamp && !this._request) {
      this._stamp = stamp;
      void this._fetch({ q: query.q, ...scope, limit: SHOWN + few });
    }
  }

  private _stop(): void {
    this._request?.abort();
    this._request = this._stamp = null;
  }

  private async _fetch(request: IRelatedRequest): Promise<void> {
    const { signal } = (this._request = new AbortController());
    await new Promise(resolve => setTimeout(resolve, PAUSE_MS));
    // The exact results stand without these, and the status names any lasting fault.
    const page = signal.aborted
      ? null
      : await this._client.related(request, { signal, background: true }).catch(() => null);
    if (!signal.aborted) {
      this._request = null;
      this._show(page?.results ?? [], page?.corrected ?? null);
      this._follow(); // If the index has changed meanwhile.
    }
  }

  private _show(hits: IRelatedHit[], corrected: string | null): void {
    if (hits.length > 0 || this._hits.length > 0) {
      this._hits = hits;
      this.corrected = corrected;
      this.notify();
    }
  }

  private _hits: IRelatedHit[] = [];
  private _generation = -1;
  /** The state of the index when it was last asked. */
  private _stamp: string | null = null;
  private _request: AbortController | null = null;
}
