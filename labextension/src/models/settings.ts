import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { Debouncer } from '@lumino/polling';

import { Model } from './model';

/** As in schema/plugin.json. */
export const CARD_SIZES = { min: 160, max: 480 };
const DEFAULTS = {
  cardSize: 220,
  followFileBrowser: true,
  includeSubfolders: true,
  showImagesInSearch: true
};

/** The user's settings; the defaults until they have loaded. */
export class SettingsModel extends Model {
  values = DEFAULTS;

  attach(settings: ISettingRegistry.ISettings): void {
    this._settings = settings;
    settings.changed.connect(this._read, this);
    this._read(settings);
  }

  /** Takes effect at once, and is stored when the slider rests. */
  setCardSize(cardSize: number): void {
    this.values = { ...this.values, cardSize };
    this._unsavedCardSize = cardSize;
    this.notify();
    void this._saver.invoke();
  }

  private _read(settings: ISettingRegistry.ISettings): void {
    this.values = { ...DEFAULTS, ...settings.composite };
    this.values.cardSize = this._unsavedCardSize ?? this.values.cardSize;
    this.notify();
  }

  private _settings: ISettingRegistry.ISettings | null = null;
  private _unsavedCardSize: number | null = null;
  private readonly _saver = new Debouncer(async () => {
    this._unsavedCardSize = null;
    await this._settings?.set('cardSize', this.values.cardSize);
  }, 400);
}
