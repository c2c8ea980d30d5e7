import { MainAreaWidget, WidgetTracker } from '@jupyterlab/apputils';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';
import { Debouncer } from '@lumino/polling';
import { TabPanel } from '@lumino/widgets';

import { notebookPage, openPage, pageMessage } from '../browsertabs';
import { LiveWidget } from '../components/widget';
import { galleryIcon } from '../icons';
import { CommandIDs, IHost, IServices } from '../tokens';
import { Gallery } from './gallery';
import { GalleryModel } from './model';

type GalleryWidget = MainAreaWidget<LiveWidget<GalleryModel>>;

function createGallery(services: IServices, tracker: WidgetTracker<GalleryWidget>): GalleryWidget {
  const model = new GalleryModel(services);
  const content = new LiveWidget(services, model, Gallery);
  content.title.label = services.trans.__('Gallery');
  content.title.icon = galleryIcon;
  const widget = new MainAreaWidget({ content });
  widget.id = 'nbextract-gallery';
  widget.toolbar.hide();

  // Storing the layout counts as activity, so do it only for what the user changed.
  let stored = '';
  const saver = new Debouncer(() => (widget.isDisposed ? undefined : tracker.save(widget)), 100);
  model.changed.connect(() => {
    const state = JSON.stringify(model.toArgs());
    if (state !== stored) {
      stored = state;
      void saver.invoke();
    }
  });
  void tracker.add(widget);
  return widget;
}

export function addGallery(host: IHost, services: IServices): void {
  const { app, addToPalette, launcher, restorer } = host;
  const { browser, commands, trans } = services;
  const tracker = new WidgetTracker<GalleryWidget>({ namespace: 'nbextract-gallery' });
  const gallery = () => tracker.find(() => true) ?? createGallery(services, tracker);

  /** Jupyter Notebook has no main area to add to, but its file page has tabs. */
  const addAsTab = (): TabPanel | null => {
    const tabs = app.shell.currentWidget;
    if (!(tabs instanceof TabPanel)) {
      return null;
    }
    if (!gallery().isAttached) {
      gallery().title.closable = false;
      tabs.addWidget(gallery());
    }
    return tabs;
  };

  const open = (args: ReadonlyPartialJSONObject): GalleryWidget | undefined => {
    const tabs = notebookPage() ? addAsTab() : null;
    if (notebookPage() && !tabs) {
      openPage('tree', '', args);
      return;
    }
    const widget = gallery();
    widget.content.model.applyArgs(args);
    if (tabs) {
      tabs.currentWidget = widget;
      widget.activate();
    } else {
      if (!widget.isAttached) {
        app.shell.add(widget, 'main');
      }
      app.shell.activateById(widget.id);
    }
    return widget;
  };

  commands.addCommand(CommandIDs.openGallery, {
    label: ({ contextMenu, inLauncher, view }) => {
      if (contextMenu) {
        return trans.__('Open in Gallery');
      } else if (inLauncher) {
        return trans.__('Notebook Gallery');
      }
      return view === 'figures'
        ? trans.__('Open Figure Gallery')
        : trans.__('Open Notebook Gallery');
    },
    caption: trans.__('Browse notebooks and figures by sight'),
    icon: ({ contextMenu, inLauncher }) => (contextMenu || inLauncher ? galleryIcon : undefined),
    execute: args => open(args.contextMenu ? { folder: browser.selected('directory') } : args)
  });
  addToPalette(CommandIDs.openGallery, { view: 'notebooks' });
  addToPalette(CommandIDs.openGallery, { view: 'figures' });
  launcher?.add({ command: CommandIDs.openGallery, args: { inLauncher: true }, rank: 0 });
  void restorer?.restore(tracker, {
    command: CommandIDs.openGallery,
    args: widget => widget.content.model.toArgs(),
    name: () => 'gallery'
  });

  if (notebookPage() === 'tree') {
    void app.restored.then(() => {
      if (addAsTab() && pageMessage) {
        open(pageMessage as ReadonlyPartialJSONObject);
      }
    });
  }
}
