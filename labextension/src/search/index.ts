import { showErrorMessage } from '@jupyterlab/apputils';

import { asRequestError, explain } from '../client/errors';
import { asSidePanel, LiveWidget } from '../components/widget';
import { notebookSearchIcon } from '../icons';
import { CommandIDs, IHost, ISearchPanel, IServices } from '../tokens';
import { SearchModel } from './model';
import { SearchPanel } from './panel';

export function addSearch(
  { app, addToPalette, restorer }: IHost,
  services: IServices
): ISearchPanel {
  const { client, commands, trans } = services;
  const model = new SearchModel(services);
  const panel = new LiveWidget(services, model, SearchPanel);

  commands.addCommand(CommandIDs.search, {
    label: ({ inFolder }) =>
      inFolder ? trans.__('Search Notebooks in This Folder') : trans.__('Search Notebooks'),
    execute: ({ query, inFolder }) => {
      if (typeof query === 'string') {
        model.setQuery({ q: query });
      }
      if (typeof inFolder === 'boolean') {
        model.inFolder = inFolder;
      }
      app.shell.activateById(panel.id);
      panel.activate();
    }
  });
  commands.addCommand(CommandIDs.reindex, {
    label: trans.__('Look for Changed Notebooks'),
    execute: () =>
      client.reindex().catch(error => {
        const { title, detail, command = '' } = explain(asRequestError(error), trans);
        return showErrorMessage(title, `${detail} ${command}`);
      })
  });
  addToPalette(CommandIDs.search);
  addToPalette(CommandIDs.search, { inFolder: true });
  addToPalette(CommandIDs.reindex);

  asSidePanel(panel, 'nbextract-search', notebookSearchIcon, trans.__('Search Notebooks'));
  app.shell.add(panel, 'left', { rank: 150 });
  restorer?.add(panel, panel.id);
  return panel;
}
