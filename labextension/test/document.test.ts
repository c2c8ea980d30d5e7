import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Client } from '../src/client/client';
import { UNREACHABLE } from '../src/client/errors';
import { IDocument } from '../src/client/types';
import { DocumentModel } from '../src/models/document';
import { Endpoint } from './support';

function start() {
  const server = new Endpoint<string, Partial<IDocument>>();
  return { server, model: new DocumentModel({ document: server.fetch } as unknown as Client) };
}

test('only the latest request counts', async () => {
  const { server, model } = start();
  void model.load('a.ipynb');
  const first = server.last;
  void model.load('b.ipynb');
  await server.last.answer({ path: 'b.ipynb' });
  await first.answer({ path: 'a.ipynb' });
  assert.equal(model.value?.path, 'b.ipynb');
});

test('a document stays while it is loaded again, but not while another is', async () => {
  const { server, model } = start();
  void model.load('a.ipynb');
  await server.last.answer({ path: 'a.ipynb' });
  void model.load('a.ipynb');
  assert.ok(model.value);
  void model.load('b.ipynb');
  assert.equal(model.value, null);
  await server.last.fail(new TypeError('Failed to fetch'));
  assert.equal(model.error?.reason, UNREACHABLE);
});
