import { Notification } from '@jupyterlab/apputils';
import { CodeCell } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';

import { asSidePanel, LiveWidget } from '../components/widget';
import { thumbnailIcon } from '../icons';
import { mergeStreams } from '../notebook/outputs';
import { CommandIDs, IHost, IServices, IThumbnailPanel } from '../tokens';
import { isReadOnly, readCell } from './cells';
import { describeOpen, isImage, ITile } from './description';
import * as history from './history';
import { chooseOutput, clearMarkers, markedCells } from './marker';
import { obstacleText } from './messages';
import { ThumbnailModel } from './model';
import { ThumbnailPanel } from './panel';
import { followSubject } from './subject';

/** The picture that was right-clicked, or else the last of the active cell. */
function pictureAtHand({ app, notebooks }: IHost, wasClicked: boolean): ITile | null {
  const notebook = notebooks.currentWidget?.content;
  if (!notebook?.model) {
    return null;
  }
  const { tiles } = describeOpen(notebook.model, null);
  if (!wasClicked) {
    const own = tiles.filter(tile => tile.cell === notebook.activeCellIndex);
    return own.filter(isImage).at(-1) ?? own.at(-1) ?? null;
  }
  const clicked = app.contextMenuHitTest(node => node.matches('.jp-OutputArea-child')) ?? null;
  const number = notebook.widgets.findIndex(cell => cell.node.contains(clicked));
  const cell = notebook.widgets[number];
  if (!(cell instanceof CodeCell)) {
    return null;
  }
  const { outputs } = readCell(cell.model);
  const shown = cell.outputArea.widgets.findIndex(output => output.node.contains(clicked));
  const output = outputs.indexOf(mergeStreams(outputs)[shown]!);
  return tiles.find(tile => tile.cell === number && tile.output === output) ?? null;
}

export function addThumbnail(host: IHost, services: IServices): IThumbnailPanel {
  const { app, addToPalette, notebooks, restorer } = host;
  const { browser, commands, trans } = services;
  const model = new ThumbnailModel(services, app.serviceManager.contents);
  const panel = new LiveWidget(services, model, ThumbnailPanel);
  followSubject(model, notebooks, browser, app.serviceManager.contents);

  /** The notebook being worked in, not one that is merely open behind another tab, if it may be edited. */
  const current = () => {
    const { currentWidget } = notebooks;
    const isInFront = currentWidget && currentWidget === app.shell.currentWidget;
    return isInFront && !isReadOnly(currentWidget.context) ? currentWidget.model : null;
  };
  /** While the panel is out of sight, a notification stands in for what it says and for its Undo. */
  const confirm = (notebook: INotebookModel, message: string, type: 'success' | 'warning') => {
    const made = history.lastEdit(notebook);
    const callback = () => history.lastEdit(notebook) === made && history.undo(notebook);
    if (!panel.isVisible) {
      const actions = made ? [{ label: trans.__('Undo'), callback }] : [];
      Notification.emit(message, type, { autoClose: 8000, actions });
    }
  };

  commands.addCommand(CommandIDs.showThumbnail, {
    label: trans.__('Show Notebook Thumbnail'),
    execute: () => app.shell.activateById(panel.id)
  });
  commands.addCommand(CommandIDs.useAsThumbnail, {
    label: ({ contextMenu }) =>
      contextMenu ? trans.__('Use as Thumbnail') : trans.__("Use Cell's Image as Thumbnail"),
    icon: ({ contextMenu }) => (contextMenu ? thumbnailIcon : undefined),
    isVisible: ({ contextMenu }) => !contextMenu || pictureAtHand(host, true) !== null,
    isEnabled: ({ contextMenu }) => !!current() && pictureAtHand(host, !!contextMenu) !== null,
    execute: ({ contextMenu }) => {
      const [notebook, tile] = [current(), pictureAtHand(host, !!contextMenu)];
      if (!notebook || !tile) {
        return;
      }
      const cell = notebook.cells.get(tile.cell);
      history.edit(notebook, trans.__('Choose Thumbnail'), () =>
        chooseOutput(notebook, cell, tile.output!)
      );
      const caveat = tile.obstacle ? ` ${obstacleText(tile.obstacle, trans)}` : '';
      confirm(
        notebook,
        trans.__('Thumbnail chosen. Save the notebook to keep it.') + caveat,
        caveat ? 'warning' : 'success'
      );
    }
  });
  commands.addCommand(CommandIDs.clearThumbnail, {
    label: trans.__('Clear Thumbnail Choice'),
    isEnabled: () => {
      const notebook = current();
      return !!notebook && markedCells(notebook).length > 0;
    },
    execute: () => {
      const notebook = current();
      if (notebook) {
        history.edit(notebook, trans.__('Clear Choice'), () => clearMarkers(notebook));
        const message = trans.__('Thumbnail choice cleared. Save the notebook to keep it.');
        confirm(notebook, message, 'success');
      }
    }
  });
  addToPalette(CommandIDs.showThumbnail);
  addToPalette(CommandIDs.useAsThumbnail);
  addToPalette(CommandIDs.clearThumbnail);

  // On the right, so that it can be seen beside the file browser whose selection it shows.
  asSidePanel(panel, 'nbextract-thumbnail', thumbnailIcon, trans.__('Notebook Thumbnail'));
  app.shell.add(panel, 'right', { rank: 150 });
  restorer?.add(panel, panel.id);
  return panel;
}
