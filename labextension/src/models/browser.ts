import { FileBrowser } from '@jupyterlab/filebrowser';
import { Contents } from '@jupyterlab/services';
import { Signal } from '@lumino/signaling';

import { Model } from './model';

/** The file browser's folder and selection, as the server's paths. It signals a new folder. */
export class BrowserModel extends Model {
  constructor(
    private readonly _browser: FileBrowser | null,
    private readonly _contents: Contents.IManager
  ) {
    super();
    _browser?.model.pathChanged.connect(this.notify, this);
    // Early JupyterLab 4 has no signal for the selection.
    for (const type of ['click', 'keyup', 'contextmenu']) {
      _browser?.node.addEventListener(type, () => setTimeout(() => this.picked.emit()), true);
    }
  }

  /** The user may have selected something. */
  readonly picked = new Signal<this, void>(this);

  get folder(): string {
    return this._contents.localPath(this._browser?.model.path ?? '');
  }

  /** The first selected item of that type. */
  selected(type: 'directory' | 'notebook'): string | null {
    const item = [...(this._browser?.selectedItems() ?? [])].find(item =>
      type === 'notebook'
        ? item.type !== 'directory' && item.name.endsWith('.ipynb')
        : item.type === type
    );
    return item ? this._contents.localPath(item.path) : null;
  }
}
