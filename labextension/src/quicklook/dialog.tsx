import { Dialog } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { ReactWidget } from '@jupyterlab/ui-components';
import React from 'react';

import { IFigureHit } from '../client/types';
import { ServicesContext } from '../components/hooks';
import { DocumentModel } from '../models/document';
import { figureTarget, ITarget } from '../notebook/target';
import { IServices } from '../tokens';
import { QuickLook } from './view';

const OPEN_BUTTON = 1;

/** Closes on Space, as it opened, and lets the buttons in its body have their keys. */
class QuickLookDialog extends Dialog<unknown> {
  override handleEvent(event: Event): void {
    if (event instanceof KeyboardEvent && event.type === 'keydown') {
      const isInBody = (event.target as Element).matches('.jp-Dialog-body button');
      if (isInBody && (event.key === 'Enter' || event.key === ' ')) {
        return;
      }
      if (event.key === ' ') {
        event.preventDefault();
        if (!event.repeat) {
          this.reject();
        }
        return;
      }
    }
    super.handleEvent(event);
  }
}

/** Show what is in a notebook without opening it; with a figure, show that one large. */
export async function showQuickLook(
  services: IServices,
  path: string,
  figure?: IFigureHit
): Promise<void> {
  const { client, opener, trans } = services;
  const model = new DocumentModel(client);
  let target = figure && figureTarget(figure);
  const openAt = (place: ITarget) => {
    target = place;
    dialog.resolve(OPEN_BUTTON);
  };
  const dialog = new QuickLookDialog({
    title: PathExt.basename(path),
    body: ReactWidget.create(
      <ServicesContext.Provider value={services}>
        <QuickLook model={model} path={path} figure={figure} openAt={openAt} />
      </ServicesContext.Provider>
    ),
    buttons: [
      Dialog.cancelButton({ label: trans.__('Close') }),
      Dialog.okButton({ label: trans.__('Open') })
    ],
    hasClose: true
  });
  dialog.addClass('nbx-QuickLookDialog');
  void model.load(path);
  const { button } = await dialog.launch();
  model.dispose();
  if (button.accept) {
    await opener.open(path, target);
  }
}
