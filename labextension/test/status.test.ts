import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Client } from '../src/client/client';
import { UNREACHABLE } from '../src/client/errors';
import { StatusModel } from '../src/models/status';

Object.assign(globalThis, { document: { hidden: false } });

test('the stamp changes with the revision and with an outage, not with progress', async () => {
  let reply: object | null = null;
  const status = () => (reply ? Promise.resolve(reply) : Promise.reject(new Error('down')));
  const model = new StatusModel({ status } as unknown as Client);
  const stampAfter = async (next: object | null) => {
    reply = next;
    model.setWatching(test, true);
    await new Promise(resolve => model.changed.connect(resolve));
    model.setWatching(test, false);
    return model.stamp;
  };
  const first = await stampAfter({ revision: '1', state: 'indexing', pending: 9 });
  assert.equal(await stampAfter({ revision: '1', state: 'indexing', pending: 8 }), first);
  const second = await stampAfter({ revision: '2', state: 'indexing', pending: 8 });
  assert.notEqual(second, first);
  assert.notEqual(await stampAfter(null), second);
  assert.equal(model.error?.reason, UNREACHABLE);
});
