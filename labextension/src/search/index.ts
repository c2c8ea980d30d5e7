import { showErrorMessage } from '@jupyterlab/apputils';

import { pageMessage } from '../browsertabs';
import { asRequestError, explain } from '../client/errors';
import { asSidePanel, LiveWidget } from '../components/widget';
import { notebookSearchIcon } from '../icons';
import { CommandIDs, IHost, ISearchPanel, IServices } from '../tokens';
import { IHandedOver, SearchModel } from './model';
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
      if (!panel.isVisible) {
        app.shell.activateById(panel.id); // Notebook 7.3 would close a panel that is showing.
      }
      panel.activate();
    }
  });
  let handedOver = pageMessage?.search as IHandedOver | undefined;
  if (typeof handedOver?.query?.q === 'string') {
    model.setQuery(handedOver.query);
    model.inFolder = handedOver.inFolder === true;
  }
  const step = async (by: 1 | -1) => {
    if (!panel.isVisible) {
      app.shell.activateById(panel.id); // A hidden panel fetches nothing.
    }
    await model.settled();
    if (handedOver?.query?.q === model.query.q && !model.everyMatch.position) {
      model.everyMatch.moveTo(handedOver.position);
    }
    handedOver = undefined;
    const found = await model.everyMatch.step(by);
    if (found) {
      model.open(found.hit, found.match);
    }
  };
  commands.addCommand(CommandIDs.nextMatch, {
    label: trans.__('Go to Next Match in Notebooks'),
    isEnabled: () => model.hasQuery,
    execute: () => step(1)
  });
  commands.addCommand(CommandIDs.previousMatch, {
    label: trans.__('Go to Previous Match in Notebooks'),
    isEnabled: () => model.hasQuery,
    execute: () => step(-1)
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
  addToPalette(CommandIDs.nextMatch);
  addToPalette(CommandIDs.previousMatch);
  addToPalette(CommandIDs.reindex);

  asSidePanel(panel, 'nbextract-search', notebookSearchIcon, trans.__('Search Notebooks'));
  app.shell.add(panel, 'left', { rank: 150 });
  restorer?.add(panel, panel.id);
  return panel;
}
