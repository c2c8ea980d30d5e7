/* eslint-disable @typescript-eslint/require-await -- the stand-ins answer at once */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { RequestError, UNREACHABLE } from '../src/client/errors';
import { Model } from '../src/models/model';
import { IHandle, Interrupted, NotebookEditor } from '../src/replace/editor';
import { applyEdits, IEdit, localise, textsOf } from '../src/replace/edits';
import { inJson, sourcesOf } from '../src/replace/ipynb';
import { NotebookChanges } from '../src/replace/notebookchanges';
import { IDocumentInfo, OpenDocuments } from '../src/replace/tabs';
import { expand } from '../src/replace/template';
import { Content, IOccurrence, IPreview, Skip } from '../src/replace/types';

const json = (...sources: string[]) =>
  JSON.stringify({ cells: sources.map(source => ({ source })) });
const cells = (...sources: string[]): Content =>
  sources.map(source => ({ kind: 'code', source, locked: false }));

/** Each `old` in the first file's cells, with the same place in every other file. */
function previewOf(files: Record<string, string[]>): IPreview {
  const paths = Object.keys(files);
  const occurrences = files[paths[0]!]!.flatMap((source, cell) =>
    [...source.matchAll(/old/g)].map(({ index }) => {
      const places = paths.map(path => ({ path, cell, start: index, end: index + 3 }));
      const [before, after] = [source.slice(0, index), source.slice(index + 3)];
      return { before, text: 'old', after, groups: null, locked: false, places } as IOccurrence;
    })
  );
  const version = (path: string) => files[path]!.join('|');
  return {
    files: paths.map(path => ({ path, form: 'cells', version: version(path), shared: false })),
    obstacle: null,
    occurrences
  };
}

/** The files of one notebook. Those with cells are open. */
function workspace(files: Record<string, Content>) {
  const faults: { write?: (path: string) => void; isDown?: boolean } = {};
  const handle = (path: string): IHandle => {
    const content = files[path]!;
    const isOpen = typeof content !== 'string';
    const write = async (edits: IEdit[]) => {
      faults.write?.(path);
      const { texts } = applyEdits(textsOf(content), edits);
      files[path] = isOpen ? cells(...texts) : texts[0]!;
    };
    return { isOpen, content, write };
  };
  const sources = (path: string, content: Content) =>
    typeof content === 'string' && path.endsWith('.ipynb') ? sourcesOf(content) : textsOf(content);
  const editor = new NotebookEditor(
    {
      open: async path => (handle(path).isOpen ? handle(path) : null),
      closed: async path => handle(path),
      shared: () => assert.fail('nothing is shared')
    },
    {
      preview: async () => {
        if (faults.isDown) {
          throw new RequestError(UNREACHABLE, '');
        }
        const entries = Object.entries(files).map(
          ([path, each]) => [path, sources(path, each)] as const
        );
        return previewOf(Object.fromEntries(entries));
      },
      splices: async (_path, _text, edits) => edits
    }
  );
  const replace = async (preview?: IPreview) =>
    editor.replace('a.ipynb', preview ?? (await editor.preview('a.ipynb')), new Map([[0, 'bold']]));
  return { editor, faults, replace };
}

test('only a pattern gives $ and backslashes a meaning', () => {
  const typed = String.raw`$1 $2 $3 $10 $0 $& $$1 \\n \n \t \1 \alpha $`;
  assert.equal(expand(typed, { text: 'm', groups: null }), typed);
  assert.equal(
    expand(typed, { text: 'm', groups: ['$2', null] }),
    '$2  $3 $20 m m $1 \\n \n \t \\1 \\alpha $'
  );
});

test("the server's code points find their place after emoji, and a line break follows its cell", () => {
  const texts = ['🙂数 old\r\n🙂 old', 'old'];
  const edits = [
    [0, 10],
    [1, 0],
    [0, 3]
  ].map(([cell, start]) => ({ cell: cell!, start: start!, end: start! + 3, text: 'a\nb' }));
  const edited = applyEdits(texts, localise(texts, edits));
  assert.deepEqual(edited.texts, ['🙂数 a\r\nb\r\n🙂 a\r\nb', 'a\nb']);
  assert.deepEqual(applyEdits(edited.texts, edited.undo).texts, texts);
});

test('an edit leaves the rest of the JSON as it was spelt', () => {
  const file = (lines: string) =>
    `{"n": [1.0, 12345678901234567890], "cells": [{"source": [\r\n  "\\u00e9\\n",\r\n  ${lines}\r\n ], "outputs": [{"source": "old"}]}]}`;
  const edits = inJson(file('"old"'), [{ cell: 0, start: 2, end: 5, text: '"\\\nnew' }]);
  assert.deepEqual(applyEdits([file('"old"')], edits).texts, [file('"\\"\\\\\\n",\r\n  "new"')]);
  const twice = '{"cells": [{"source": "old", "source": "old"}]}';
  assert.throws(() => inJson(twice, [{ cell: 0, start: 0, end: 3, text: '' }]), Skip);
});

test('a notebook that changed after the preview is not touched', async () => {
  const files = { 'a.ipynb': json('old') };
  const { editor, replace } = workspace(files);
  const preview = await editor.preview('a.ipynb');
  files['a.ipynb'] = json('old!');
  await assert.rejects(replace(preview), { reason: 'changed' });
  assert.equal(files['a.ipynb'], json('old!'));
});

test('Undo follows a notebook that has been opened or closed since, unless it was edited', async () => {
  const files: Record<string, Content> = { 'a.ipynb': json('old') };
  const { editor, replace } = workspace(files);
  const whileClosed = await replace();
  files['a.ipynb'] = cells('bold', 'more');
  await assert.rejects(editor.undo(whileClosed), { reason: 'changed' });
  files['a.ipynb'] = cells('bold');
  await editor.undo(whileClosed);
  assert.deepEqual(files['a.ipynb'], cells('old'));
  const whileOpen = await replace();
  files['a.ipynb'] = json('bold');
  await editor.undo(whileOpen);
  assert.equal(files['a.ipynb'], json('old'));
});

test('half a pair is taken back at once, or else by Undo', async () => {
  const start = { 'a.ipynb': json('old'), 'a.py': 'old' };
  const files = { ...start };
  const { editor, faults, replace } = workspace(files);
  const failing = (isDown: boolean) => (path: string) => {
    if (path === 'a.py') {
      Object.assign(faults, { isDown, write: undefined });
      throw new RequestError('http-500', '');
    }
  };
  faults.write = failing(false);
  await assert.rejects(replace(), RequestError);
  assert.deepEqual(files, start);
  faults.write = failing(true);
  const error = await replace().catch((error: unknown) => error);
  assert.ok(error instanceof Interrupted);
  assert.notDeepEqual(files, start);
  faults.isDown = false;
  await editor.undo(error.change);
  assert.deepEqual(files, start);
});

test('what was left out stays out, and so does the term within its replacement', () => {
  const notebook = new NotebookChanges('a');
  const show = (...sources: string[]) => notebook.update(previewOf({ a: sources }));
  show('old old old', 'keep old');
  notebook.toggle(3);
  notebook.noteReplaced(new Map([[0, 'bold']]));
  show('bold old old', 'keep old');
  assert.deepEqual(notebook.chosen(), [1, 2]);
  show('keep old!', 'bold old old');
  assert.deepEqual(notebook.chosen(), [2, 3]);
});

test('a document in another tab is edited there, unless it is open twice or the tab is silent', async t => {
  class Page extends Model {
    open: IDocumentInfo[] = [];
    edits: IEdit[] = [];
    list = () => this.open;
    read = async () => 'text';
    edit = (_path: string, _expected: Content, edits: IEdit[]) => void this.edits.push(...edits);
  }
  const [here, there] = [new Page(), new Page()];
  const info = { path: 'a', revision: 0, dirty: false, room: null };
  there.open = [info];
  const other = new OpenDocuments(there, new BroadcastChannel('test'));
  const documents = new OpenDocuments(here, new BroadcastChannel('test'));
  t.after(() => [documents, other].forEach(each => each.dispose()));
  await new Promise(resolve => documents.changed.connect(resolve));
  const edit = { cell: 0, start: 0, end: 1, text: '' };
  await (await documents.take('a'))!.write([edit]);
  assert.deepEqual([here.edits, there.edits, await documents.take('b')], [[], [edit], null]);
  here.open = [info];
  await assert.rejects(documents.take('a'), { reason: 'open-twice' });
  here.open = [];
  other.dispose();
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const taken = documents.take('a');
  t.mock.timers.runAll();
  await assert.rejects(taken, { reason: 'no-answer' });
});
