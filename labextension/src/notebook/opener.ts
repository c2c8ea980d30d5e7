import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { CommandRegistry } from '@lumino/commands';

import { notebookPage, openPage, pageMessage } from '../browsertabs';
import { ignoreHeldKey } from '../heldkeys';
import { BrowserModel } from '../models/browser';
import { LandingNotices } from './notices';
import { isOutdated } from './outdated';
import { reveal } from './reveal';
import { trackSavedCells } from './savedcells';
import { ITarget } from './target';
import { TextFileOpener } from './textfiles';

/** Opens notebooks at a given place, in JupyterLab and in Jupyter Notebook. */
export class NotebookOpener {
  constructor(
    private readonly _commands: CommandRegistry,
    private readonly _tracker: INotebookTracker,
    private readonly _contents: Contents.IManager,
    private readonly _notices: LandingNotices,
    private readonly _textFiles: TextFileOpener,
    private readonly _browser: BrowserModel
  ) {
    let handedOver =
      typeof pageMessage?.cell === 'number' ? (pageMessage as unknown as ITarget) : null;
    const onAdded = (panel: NotebookPanel) => {
      void trackSavedCells(panel);
      if (handedOver) {
        void reveal(panel, handedOver, _notices);
        handedOver = null;
      }
    };
    _tracker.forEach(onAdded);
    _tracker.widgetAdded.connect((_, panel) => onAdded(panel));
  }

  /** The open view of a notebook; the current one, if there are several. */
  find(path: string): NotebookPanel | null {
    const shows = (panel: NotebookPanel) => this._browser.serverPath(panel.context.path) === path;
    const current = this._tracker.currentWidget;
    return current && shows(current) ? current : (this._tracker.find(shows) ?? null);
  }

  /** Resolves to the loaded notebook, or to null if it failed, or opened in the editor or another tab. */
  async open(file: string, place?: ITarget): Promise<NotebookPanel | null> {
    ignoreHeldKey();
    const destination = await this._textFiles.route(file, place);
    if (!destination) {
      return null;
    }
    const { path, target } = destination;
    let panel: unknown = this.find(path);
    if (!notebookPage()) {
      panel = await this._commands.execute('docmanager:open', {
        path: this.find(path)?.context.path ?? this._browser.documentPath(path),
        factory: 'Notebook'
      });
    } else if (!panel) {
      openPage('notebooks', this._browser.documentPath(path), target);
    }
    if (!(panel instanceof NotebookPanel)) {
      return null;
    }
    if (target && (await this._holdsTarget(panel, target))) {
      void reveal(panel, target, this._notices);
    }
    await panel.context.ready;
    return panel;
  }

  /** A target is a place in the file. In an older copy, only a cell's id can tell where it is. */
  private async _holdsTarget(panel: NotebookPanel, { cellId }: ITarget): Promise<boolean> {
    if (!(await isOutdated(panel, this._contents))) {
      return true;
    }
    if (await this._notices.offerReload(panel)) {
      await panel.context.revert();
      return true;
    }
    return [...panel.context.model.cells].some(cell => cell.id === cellId);
  }
}
