import { Dialog } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { ReactWidget } from '@jupyterlab/ui-components';
import { Message } from '@lumino/messaging';
import { Panel } from '@lumino/widgets';
import React from 'react';

import { IFigureHit } from '../client/types';
import { ServicesContext } from '../components/hooks';
import { DocumentModel } from '../models/document';
import { figureTarget, ITarget } from '../notebook/target';
import { IServices } from '../tokens';
import { QuickLook } from './view';

const OPEN_BUTTON = 1;

const SCROLLER = '.nbx-QuickLook';
const SCROLL_KEYS = ['ArrowUp', 'ArrowDown', 'PageUp', 'PageDown', 'Home', 'End'];

/** Closes on Space, as it opened, and gives its body the keys that a page would have. */
class QuickLookDialog extends Dialog<unknown> {
  override handleEvent(event: Event): void {
    const isHandled =
      event instanceof KeyboardEvent
        ? this._onKeyDown(event)
        : event instanceof MouseEvent && this._dropOpeningClick(event);
    if (!isHandled) {
      super.handleEvent(event);
    }
  }

  protected override onAfterAttach(message: Message): void {
    super.onAfterAttach(message);
    this._focusBody();
  }

  private _focusBody(): void {
    this.node.querySelector<HTMLElement>(SCROLLER)?.focus();
  }

  private _onKeyDown(event: KeyboardEvent): boolean {
    const { key } = event;
    const target = event.target as Element;
    if (target.matches('.jp-Dialog-body button') && (key === 'Enter' || key === ' ')) {
      return true;
    } else if (SCROLL_KEYS.includes(key)) {
      if (!target.closest(SCROLLER)) {
        this._focusBody(); // The browser then scrolls it.
      }
      return true;
    } else if (key === 'Tab') {
      // Dialog picks its first stop when it opens, before the body has any.
      const stops = [...this.node.querySelectorAll<HTMLElement>(`button, ${SCROLLER}:focus`)];
      const at = stops.findIndex(stop => stop === target);
      stops.at((at + (event.shiftKey ? -1 : 1)) % stops.length)?.focus();
    } else if (key === 'Enter' && target.matches(SCROLLER)) {
      this.resolve(OPEN_BUTTON);
    } else if (key === ' ') {
      if (!event.repeat) {
        this.reject();
      }
    } else {
      return false;
    }
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  /** The second half of a double click on the eye would hit the backdrop, or a tile. */
  private _dropOpeningClick(event: MouseEvent): boolean {
    this._wasClicked ||= event.type === 'mousedown' && event.detail < 2;
    if (this._wasClicked || event.detail < 2) {
      return false;
    }
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  private _wasClicked = false;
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
  let chosen = path;
  const openAt = (place: ITarget | undefined, other = path) => {
    [chosen, target] = [other, place];
    dialog.resolve(OPEN_BUTTON);
  };
  // Not the React widget itself: Dialog would wait for an idle moment to take the focus, and keys
  // pressed until then would go to the view behind it.
  const body = new Panel();
  body.addClass('nbx-QuickLook');
  body.node.tabIndex = 0;
  body.node.setAttribute('role', 'group');
  body.node.setAttribute('aria-label', trans.__('Quick Look'));
  body.addWidget(
    ReactWidget.create(
      <ServicesContext.Provider value={services}>
        <QuickLook model={model} path={path} figure={figure} openAt={openAt} />
      </ServicesContext.Provider>
    )
  );
  const dialog = new QuickLookDialog({
    title: PathExt.basename(path),
    body,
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
    await opener.open(chosen, target);
  }
}
