import { INotebookHit } from '../client/types';
import { PageFetcher } from '../models/pages';
import { Query, QueryModel } from '../models/query';
import { IServices } from '../tokens';

const PAGE_SIZE = 30;
/** Enough to fill the panel. Each result costs the server a notebook's text. */
const FIRST_PAGE_SIZE = 10;

export class SearchModel extends QueryModel<INotebookHit> {
  constructor(private readonly _services: IServices) {
    super(_services.status, PAGE_SIZE, FIRST_PAGE_SIZE);
    _services.browser.changed.connect(this._onFolderChanged, this);
  }

  /** Search only the file browser's folder, with its subfolders. */
  get inFolder(): boolean {
    return this._inFolder;
  }

  set inFolder(inFolder: boolean) {
    this._inFolder = inFolder;
    this.invalidate();
    this.notify();
  }

  protected createFetcher(query: Query): PageFetcher<INotebookHit> {
    const { browser, client } = this._services;
    const scope = { folder: this._inFolder ? browser.folder : '', recursive: true };
    return (range, options) => client.search({ ...query, ...scope, ...range }, options);
  }

  private _onFolderChanged(): void {
    if (this._inFolder) {
      this.invalidate();
    }
  }

  private _inFolder = false;
}
