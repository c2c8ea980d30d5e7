import { ILayoutRestorer, JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IDefaultFileBrowser } from '@jupyterlab/filebrowser';
import { ILauncher } from '@jupyterlab/launcher';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { ITranslator, nullTranslator } from '@jupyterlab/translation';

import { Client } from './client/client';
import { ImageLoader } from './client/images';
import { addGallery } from './gallery';
import { ignoreHeldKey, watchHeldKeys } from './heldkeys';
import { BrowserModel } from './models/browser';
import { SettingsModel } from './models/settings';
import { StatusModel } from './models/status';
import { NotebookOpener } from './notebook/opener';
import { addQuickLook } from './quicklook';
import { addSearch } from './search';
import { addThumbnail } from './thumbnail';
import { IHost, IServices, PLUGIN_ID } from './tokens';

function activate(
  app: JupyterFrontEnd,
  notebooks: INotebookTracker,
  fileBrowser: IDefaultFileBrowser | null,
  palette: ICommandPalette | null,
  launcher: ILauncher | null,
  restorer: ILayoutRestorer | null,
  registry: ISettingRegistry | null,
  translator: ITranslator | null
): void {
  const { commands, serviceManager } = app;
  const trans = (translator ?? nullTranslator).load('jupyter_nbextract');
  const client = new Client(serviceManager.serverSettings);
  const services: IServices = {
    browser: new BrowserModel(fileBrowser, serviceManager.contents),
    client,
    commands,
    images: new ImageLoader(client),
    opener: new NotebookOpener(commands, notebooks),
    settings: new SettingsModel(),
    status: new StatusModel(client),
    trans
  };
  registry
    ?.load(PLUGIN_ID)
    .then(settings => services.settings.attach(settings))
    .catch(error => console.error(`${PLUGIN_ID} is using its default settings`, error));

  watchHeldKeys();
  commands.commandExecuted.connect((_, { id }) => id.startsWith('nbextract:') && ignoreHeldKey());

  const category = trans.__('Notebook Search and Gallery');
  const host: IHost = {
    app,
    notebooks,
    launcher,
    restorer,
    addToPalette: (command, args) => palette?.addItem({ command, args, category })
  };
  for (const addFeature of [addGallery, addQuickLook, addThumbnail, addSearch]) {
    addFeature(host, services);
  }
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: PLUGIN_ID,
  description: 'Finds and shows notebooks: search, thumbnails and a gallery.',
  autoStart: true,
  requires: [INotebookTracker],
  optional: [
    IDefaultFileBrowser,
    ICommandPalette,
    ILauncher,
    ILayoutRestorer,
    ISettingRegistry,
    ITranslator
  ],
  activate
};

export default plugin;
