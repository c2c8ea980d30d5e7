import { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { IFigureHit, INotebookHit, SortOrder } from '../client/types';
import { PageFetcher } from '../models/pages';
import { Query, QueryModel } from '../models/query';
import { IServices } from '../tokens';

export type GalleryItem = INotebookHit | IFigureHit;

export function isFigure(item: GalleryItem): item is IFigureHit {
  return 'output' in item;
}

export function keyOf(item: GalleryItem): string {
  return isFigure(item) ? `${item.cell}:${item.output}:${item.path}` : item.path;
}

export type GalleryOptions = {
  view: 'notebooks' | 'figures';
  folder: string;
  subfolders: boolean;
  /** Show whatever folder the file browser shows. */
  follow: boolean;
  sort: SortOrder;
};

const PAGE_SIZE = 60;
const CHOICES: Record<string, unknown[] | undefined> = {
  view: ['notebooks', 'figures'],
  sort: ['relevance', 'modified', 'path']
};

/** Those arguments that fit a field of `like`; they may come from a stored layout or a URL. */
function fitting<T extends object>(like: T, args: ReadonlyPartialJSONObject): Partial<T> {
  const entries = Object.entries(like)
    .filter(
      ([name, value]) => CHOICES[name]?.includes(args[name]) ?? typeof args[name] === typeof value
    )
    .map(([name]) => [name, args[name]]);
  return Object.fromEntries(entries) as Partial<T>;
}

export class GalleryModel extends QueryModel<GalleryItem> {
  constructor(private readonly _services: IServices) {
    super(_services.status, PAGE_SIZE);
    const { browser, settings } = _services;
    this._options = {
      view: 'notebooks',
      folder: browser.folder,
      subfolders: settings.values.includeSubfolders,
      follow: settings.values.followFileBrowser,
      sort: 'relevance'
    };
    browser.changed.connect(() => this.setOptions({}), this);
  }

  get options(): GalleryOptions {
    return this._options;
  }

  /** Naming a folder other than the file browser's stops following it. */
  setOptions(change: Partial<GalleryOptions>): void {
    const { browser } = this._services;
    const isElsewhere = change.folder !== undefined && change.folder !== browser.folder;
    const options = { ...this._options, ...(isElsewhere && { follow: false }), ...change };
    if (options.follow) {
      options.folder = browser.folder;
    }
    const asked = ({ view, folder, subfolders, sort }: GalleryOptions) =>
      JSON.stringify([view, folder, subfolders, sort]);
    const isSame = asked(options) === asked(this._options);
    this._options = options;
    if (!isSame) {
      this.invalidate();
    }
    this.notify();
  }

  /** The arguments with which the open command brings this gallery back. */
  toArgs(): ReadonlyPartialJSONObject {
    const { q, ...toggles } = this.query;
    return { ...this._options, query: q, ...toggles };
  }

  applyArgs(args: ReadonlyPartialJSONObject): void {
    const query = fitting(this.query, { ...args, q: args.query });
    if (Object.keys(query).length > 0) {
      this.setQuery(query);
    }
    this.setOptions(fitting(this._options, args));
  }

  protected createFetcher(query: Query): PageFetcher<GalleryItem> {
    const { client } = this._services;
    const { view, folder, subfolders, sort } = this._options;
    const scope = { folder, recursive: subfolders, sort: sort === 'relevance' ? undefined : sort };
    return (range, options) => {
      const request = { ...query, ...scope, ...range };
      return view === 'figures'
        ? client.figures(request, options)
        : client.search(request, options);
    };
  }

  private _options: GalleryOptions;
}
