import { IRequestOptions } from '../client/client';
import { asRequestError, RequestError } from '../client/errors';
import { IPage, IProblem } from '../client/types';
import { Model } from './model';

export type PageFetcher<T> = (
  range: { offset: number; limit: number },
  options: IRequestOptions
) => Promise<IPage<T>>;

/**
 * A long list of results of which only the pages in view are fetched.
 *
 * Old results stay until new ones arrive, so that neither typing nor a refresh flashes.
 */
export class PagedResults<T> extends Model {
  constructor(readonly pageSize: number) {
    super();
  }

  total = 0;
  totalIsExact = true;
  totalIsMinimum = false;
  problems: IProblem[] = [];
  error: RequestError | null = null;
  /** Counts the queries answered; a view goes back to the top when it changes. */
  generation = 0;
  /** The results held are not yet those of the latest query. */
  isReplacing = true;

  at(index: number): T | undefined {
    return this._pages.get(Math.floor(index / this.pageSize))?.items[index % this.pageSize];
  }

  /** The index of a loaded item, or -1. */
  findIndex(predicate: (item: T) => boolean): number {
    for (const [number, { items }] of this._pages) {
      const index = items.findIndex(predicate);
      if (index >= 0) {
        return number * this.pageSize + index;
      }
    }
    return -1;
  }

  /** Start a new query, and cancel what is left of the last. */
  replace(fetcher: PageFetcher<T>): void {
    this._cancel(() => true);
    this._fetcher = fetcher;
    this._first = this._last = 0;
    this._epoch++;
    this.isReplacing = true;
    void this._fetch(0, false);
    this.notify();
  }

  /** Say which items are in view. */
  show(firstIndex: number, lastIndex: number): void {
    if (!this.isReplacing) {
      this._first = Math.floor(firstIndex / this.pageSize);
      this._last = Math.floor(lastIndex / this.pageSize);
      this._cancel(number => !this._isInView(number));
      this._announce();
      this._fill();
    }
  }

  /** Fetch the pages in view again, and forget the others. */
  refresh(): void {
    this._epoch++;
    for (const number of this._pages.keys()) {
      if (!this.isReplacing && !this._isInView(number)) {
        this._pages.delete(number);
      }
    }
    if (this._requests.size === 0) {
      this._fill(); // Otherwise when those are in, so that a busy index cannot starve the view.
    }
  }

  override dispose(): void {
    this._cancel(() => true);
    super.dispose();
  }

  private _isInView(number: number): boolean {
    return number >= this._first && number <= this._last;
  }

  private _cancel(predicate: (number: number) => boolean): void {
    for (const [number, request] of this._requests) {
      if (predicate(number)) {
        request.abort();
        this._requests.delete(number);
      }
    }
  }

  private _fill(): void {
    if (this._failedEpoch === this._epoch) {
      return;
    }
    for (let number = this._first; number <= this._last; number++) {
      if (this._pages.get(number)?.epoch !== this._epoch && !this._requests.has(number)) {
        void this._fetch(number, true);
      }
    }
  }

  private async _fetch(number: number, background: boolean): Promise<void> {
    if (!this._fetcher) {
      return;
    }
    const epoch = this._epoch;
    const request = new AbortController();
    this._requests.set(number, request);
    const answer = await this._fetcher(
      { offset: number * this.pageSize, limit: this.pageSize },
      { signal: request.signal, background }
    ).catch(asRequestError);
    if (request.signal.aborted) {
      return;
    }
    this._requests.delete(number);
    if (this.isReplacing) {
      this._clear();
    }
    if (answer instanceof RequestError) {
      this.error = answer;
      this._failedEpoch = epoch;
    } else {
      this._store(number, epoch, answer);
    }
    this._hasNews = true;
    this._announce();
  }

  /** Pages fetched together are shown together, or an item between two would seem to vanish. */
  private _announce(): void {
    if (this._hasNews && this._requests.size === 0) {
      this._hasNews = false;
      this.notify();
      this._fill();
    }
  }

  private _clear(): void {
    this._pages.clear();
    this.total = 0;
    this.problems = [];
    this.isReplacing = false;
    this.generation++;
  }

  private _store(number: number, epoch: number, page: IPage<T>): void {
    const { results } = page;
    this._pages.set(number, { items: results, epoch });
    this.problems = page.problems;
    this.error = null;
    const end = number * this.pageSize + results.length;
    const isShort = results.length < this.pageSize;
    // An empty page only bounds the total; any other short one fixes it.
    const isLast = isShort && (results.length > 0 || number === 0);
    const isExact = page.total_is_exact || isLast;
    if (isExact || isShort || this._exactEpoch !== epoch) {
      this.total = isLast ? end : isShort ? Math.min(page.total, end) : page.total;
      this.totalIsExact = isExact;
      this.totalIsMinimum = page.total_is_minimum;
      this._exactEpoch = isExact ? epoch : -1;
    }
  }

  private readonly _pages = new Map<number, { items: T[]; epoch: number }>();
  private readonly _requests = new Map<number, AbortController>();
  private _fetcher: PageFetcher<T> | null = null;
  /** Pages fetched in an earlier epoch are stale. */
  private _epoch = 0;
  private _exactEpoch = -1;
  private _failedEpoch = -1;
  private _hasNews = false;
  private _first = 0;
  private _last = 0;
}
