import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { Throttler } from '@lumino/polling';
import { Signal } from '@lumino/signaling';

import { IWarning } from '../client/types';
import { DocumentModel } from '../models/document';
import { LiveModel } from '../models/live';
import { currentIndex } from '../notebook/savedcells';
import { IServices } from '../tokens';

export type CellEdit = (notebook: INotebookModel, cell: ICellModel) => void;

/** One notebook: the saved file as the server reads it and, if it is open, its model. */
export class ThumbnailModel extends LiveModel {
  constructor(private readonly _services: IServices) {
    super(_services.status);
    this.saved = new DocumentModel(_services.client);
    this.saved.changed.connect(this._onSavedChanged, this);
  }

  readonly saved: DocumentModel;

  get path(): string | null {
    return this._path;
  }

  /** The model of the notebook, if it is open and has loaded. */
  get notebook(): INotebookModel | null {
    const context = this._panel?.context;
    return context?.isReady && !context.isDisposed ? context.model : null;
  }

  show(path: string | null): void {
    const panel = path === null ? null : this._services.opener.find(path);
    if (path === this._path && panel === this._panel) {
      return;
    }
    this._follow(panel);
    this._path = path;
    this._fixed.clear();
    this.invalidate();
    this.notify();
  }

  /** The file has changed, or a request has failed. */
  reload(): void {
    if (this.isActive) {
      void this.saved.load(this._path, true);
    } else {
      this.invalidate();
    }
  }

  async save(): Promise<void> {
    // Through the command, which explains a read-only file or a conflict.
    if (this._path !== null && (await this._services.opener.open(this._path))) {
      await this._services.commands.execute('docmanager:save');
    }
  }

  /** Change a cell, numbered as in the saved file. The notebook is opened if need be. */
  async editCell(savedIndex: number, edit: CellEdit): Promise<boolean> {
    if (this._path === null) {
      return false;
    }
    const notebook =
      this.notebook ??
      (await this._services.opener.open(this._path, { cell: savedIndex }))?.context.model;
    const index = notebook ? currentIndex(notebook, savedIndex) : -1;
    if (!notebook || index < 0) {
      return false;
    }
    edit(notebook, notebook.cells.get(index));
    return true;
  }

  async fix({ cell }: IWarning, edit: CellEdit): Promise<void> {
    if (cell !== null && (await this.editCell(cell, edit))) {
      this._fixed.add(cell);
      this.notify();
    }
  }

  /** Mended in the open notebook, though not yet in the file. */
  isFixed({ cell }: IWarning): boolean {
    const { notebook } = this;
    return (
      cell !== null &&
      !!notebook?.dirty &&
      (this._fixed.has(cell) || currentIndex(notebook, cell) < 0)
    );
  }

  protected load(): void {
    void this.saved.load(this._path);
  }

  protected refresh(): void {
    // While indexing, the revision changes every second, and reading a notebook is not free.
    if (!this.status.isIndexing || this.saved.error) {
      this.reload();
    }
  }

  private _follow(panel: NotebookPanel | null): void {
    Signal.disconnectReceiver(this._redraw);
    this._panel = panel;
    if (!panel) {
      return;
    }
    const { context } = panel;
    const redraw = () => void (this.isActive && this._redraw.invoke());
    void context.ready.then(redraw);
    context.model.contentChanged.connect(redraw, this._redraw);
    context.model.stateChanged.connect(redraw, this._redraw);
    context.fileChanged.connect(() => this.reload(), this._redraw);
  }

  private _onSavedChanged(): void {
    if (!this.notebook?.dirty) {
      this._fixed.clear();
    }
    this.notify();
  }

  private readonly _fixed = new Set<number>();
  private readonly _redraw = new Throttler(() => this.notify(), { limit: 100, edge: 'trailing' });
  private _panel: NotebookPanel | null = null;
  private _path: string | null = null;
}
