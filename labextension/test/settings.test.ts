import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { Signal } from '@lumino/signaling';
import assert from 'node:assert/strict';
import { test } from 'node:test';

import schema from '../schema/plugin.json';
import { SettingsModel } from '../src/models/settings';

test("the defaults are the schema's", () => {
  const defaults = Object.entries(schema.properties).map(([name, { default: value }]) => [
    name,
    value
  ]);
  assert.deepEqual(new SettingsModel().values, Object.fromEntries(defaults));
});

test('a card size takes effect at once, and only the last is stored', async () => {
  const model = new SettingsModel();
  const stored = new Promise(resolve => {
    const set = (...entry: unknown[]) => resolve(entry);
    const settings = { composite: { cardSize: 300 }, changed: new Signal({}), set };
    model.attach(settings as unknown as ISettingRegistry.ISettings);
  });
  assert.equal(model.values.cardSize, 300);
  model.setCardSize(320);
  model.setCardSize(340);
  assert.equal(model.values.cardSize, 340);
  assert.deepEqual(await stored, ['cardSize', 340]);
});
