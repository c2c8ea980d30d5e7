import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { Throttler } from '@lumino/polling';
import { Signal } from '@lumino/signaling';

import { notebookPage } from '../browsertabs';
import { DocumentModel } from '../models/document';
import { LiveModel } from '../models/live';
import { IServices } from '../tokens';
import { isReadOnly } from './cells';
import * as history from './history';

/** A change that a button makes. Its cell is numbered as the panel shows it. */
export interface IEdit {
  label: string;
  cell: number;
  apply: (notebook: INotebookModel, cell: ICellModel) => void;
}

/** One notebook: the saved file as the server reads it and, if it is open, its model. */
export class ThumbnailModel extends LiveModel {
  constructor(
    private readonly _services: IServices,
    private readonly _contents: Contents.IManager
  ) {
    super(_services.status);
    this.saved = new DocumentModel(_services.client);
    this.saved.changed.connect(() => this.notify(), this);
  }

  readonly saved: DocumentModel;

  /** The drive of the notebook in front, if that is not the server's. */
  get otherDrive(): string | null {
    return this._otherDrive;
  }

  set otherDrive(drive: string | null) {
    if (drive !== this._otherDrive) {
      this._otherDrive = drive;
      this.notify();
    }
  }

  get path(): string | null {
    return this._path;
  }

  /** The model of the notebook, if it is open and has loaded. */
  get notebook(): INotebookModel | null {
    const context = this._panel?.context;
    return context?.isReady && !context.isDisposed ? context.model : null;
  }

  get isReadOnly(): boolean {
    return this.notebook ? isReadOnly(this._panel!.context) : this._unwritable === this._path;
  }

  /** Jupyter Notebook opens a closed notebook in another browser tab, out of this page's reach. */
  get canEdit(): boolean {
    return !this.isReadOnly && (this.notebook !== null || !notebookPage());
  }

  show(path: string | null): void {
    const panel = path === null ? null : this._services.opener.find(path);
    if (path === this._path && panel === this._panel) {
      return;
    }
    this._follow(panel);
    this._path = path;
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

  /** Go to a cell, numbered as the panel shows it. */
  async reveal(cell: number, output: number | null = null): Promise<void> {
    if (this._path !== null) {
      const cellId = this.notebook?.cells.get(cell)?.id;
      await this._services.opener.open(this._path, { cell, cellId, output });
    }
  }

  /** The notebook is opened if need be. */
  async edit({ label, cell, apply }: IEdit): Promise<void> {
    if (this._path === null) {
      return;
    }
    const panel = this.notebook
      ? this._panel
      : await this._services.opener.open(this._path, { cell });
    const notebook = panel?.context.model;
    if (panel && notebook && !isReadOnly(panel.context) && cell < notebook.cells.length) {
      const model = notebook.cells.get(cell);
      history.edit(notebook, label, () => apply(notebook, model));
      this.notify();
    }
  }

  undo(): void {
    if (this.notebook) {
      history.undo(this.notebook);
      this.notify();
    }
  }

  protected load(): void {
    void this.saved.load(this._path);
    if (this._path !== null && !this._panel) {
      void this._checkWritable(this._path);
    }
  }

  protected refresh(): void {
    // While indexing, the revision changes every second, and reading a notebook is not free.
    if (!this.status.isIndexing || this.saved.error) {
      this.reload();
    }
  }

  private async _checkWritable(path: string): Promise<void> {
    // A failure is reported by the request for the document itself.
    const file = await this._contents.get(path, { content: false }).catch(() => null);
    if (path === this._path) {
      this._unwritable = file?.writable === false ? path : undefined;
      this.notify();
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
    context.model.metadataChanged.connect(redraw, this._redraw);
    context.model.stateChanged.connect(redraw, this._redraw);
    context.fileChanged.connect(() => this.reload(), this._redraw);
  }

  private readonly _redraw = new Throttler(() => this.notify(), { limit: 100, edge: 'trailing' });
  private _panel: NotebookPanel | null = null;
  private _otherDrive: string | null = null;
  private _path: string | null = null;
  private _unwritable: string | undefined;
}
