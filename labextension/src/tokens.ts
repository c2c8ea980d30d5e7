import { ILayoutRestorer, JupyterFrontEnd } from '@jupyterlab/application';
import { ILauncher } from '@jupyterlab/launcher';
import { INotebookTracker } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { CommandRegistry } from '@lumino/commands';
import { ReadonlyJSONObject } from '@lumino/coreutils';

import { Client } from './client/client';
import { ImageLoader } from './client/images';
import { BrowserModel } from './models/browser';
import { SettingsModel } from './models/settings';
import { StatusModel } from './models/status';
import { NotebookOpener } from './notebook/opener';

export const PLUGIN_ID = 'jupyter-nbextract:plugin';

/** Public: people bind keys to these. */
export const CommandIDs = {
  search: 'nbextract:search',
  reindex: 'nbextract:reindex',
  openGallery: 'nbextract:open-gallery',
  quickLook: 'nbextract:quick-look',
  showThumbnail: 'nbextract:show-thumbnail',
  useAsThumbnail: 'nbextract:use-as-thumbnail',
  clearThumbnail: 'nbextract:clear-thumbnail'
} as const;

/** What every model and view may use. */
export interface IServices {
  browser: BrowserModel;
  client: Client;
  commands: CommandRegistry;
  images: ImageLoader;
  opener: NotebookOpener;
  settings: SettingsModel;
  status: StatusModel;
  trans: TranslationBundle;
}

/** The parts of the application that the features plug into. */
export interface IHost {
  app: JupyterFrontEnd;
  notebooks: INotebookTracker;
  launcher: ILauncher | null;
  restorer: ILayoutRestorer | null;
  addToPalette: (command: string, args?: ReadonlyJSONObject) => void;
}
