import { Notification } from '@jupyterlab/apputils';
import { CodeCell } from '@jupyterlab/cells';

import { asSidePanel, LiveWidget } from '../components/widget';
import { thumbnailIcon } from '../icons';
import { imagesOfCell } from '../notebook/images';
import {
  chooseImage,
  clearMarkers,
  IImageChoice,
  lastImage,
  markedCells
} from '../notebook/marker';
import { CommandIDs, IHost, IServices, IThumbnailPanel } from '../tokens';
import { ThumbnailModel } from './model';
import { ThumbnailPanel } from './panel';
import { followSubject } from './subject';

/** The image that was right-clicked, or else the last of the active cell. */
function imageAtHand({ app, notebooks }: IHost, wasClicked: boolean): IImageChoice | null {
  const notebook = notebooks.currentWidget?.content;
  if (!wasClicked) {
    return notebook?.activeCell ? lastImage(notebook.activeCell.model) : null;
  }
  const clicked = app.contextMenuHitTest(node => node.matches('.jp-OutputArea-child')) ?? null;
  const cellIndex = notebook?.widgets.findIndex(cell => cell.node.contains(clicked)) ?? -1;
  const cell = notebook?.widgets[cellIndex];
  if (!(cell instanceof CodeCell)) {
    return null;
  }
  const index = cell.outputArea.widgets.findIndex(output => output.node.contains(clicked));
  return imagesOfCell(cell.model, cellIndex).find(image => image.outputIndex === index) ?? null;
}

export function addThumbnail(host: IHost, services: IServices): IThumbnailPanel {
  const { app, addToPalette, notebooks, restorer } = host;
  const { browser, commands, trans } = services;
  const model = new ThumbnailModel(services);
  const panel = new LiveWidget(services, model, ThumbnailPanel);
  followSubject(model, notebooks, browser, app.serviceManager.contents);

  /** The notebook being worked in, not one that is merely open behind another tab. */
  const current = () =>
    notebooks.currentWidget === app.shell.currentWidget ? notebooks.currentWidget?.model : null;
  const confirm = (message: string) => {
    if (!panel.isVisible) {
      Notification.success(message, { autoClose: 4000 });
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
    isVisible: ({ contextMenu }) => !contextMenu || imageAtHand(host, true) !== null,
    isEnabled: ({ contextMenu }) => !!current() && imageAtHand(host, !!contextMenu) !== null,
    execute: ({ contextMenu }) => {
      const [notebook, image] = [current(), imageAtHand(host, !!contextMenu)];
      if (notebook && image) {
        chooseImage(notebook, image);
        confirm(trans.__('Thumbnail chosen. Save the notebook to keep it.'));
      }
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
        clearMarkers(notebook);
        confirm(trans.__('Thumbnail choice cleared. Save the notebook to keep it.'));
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
