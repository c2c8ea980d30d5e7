/** The panel's rule on the cases that the server's is tested on. See tests/thumbnails/cases.py. */
import { IOutput } from '@jupyterlab/nbformat';
import { PartialJSONObject } from '@lumino/coreutils';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { IRuleCell, judge } from '../src/thumbnail/rule';

interface ICase {
  execute?: string;
  cells: {
    cell_type?: string;
    source?: string;
    execution_count?: null;
    metadata?: PartialJSONObject;
    outputs?: string[];
  }[];
  thumbnail: [number, number] | null;
  warnings: [string, number, string][];
}

const cases = JSON.parse(readFileSync('../tests/thumbnails/cases.json', 'utf8')) as Record<
  string,
  ICase
>;

function outputOf(words: string): IOutput {
  if (words === 'stdout' || words === 'stderr') {
    return { output_type: 'stream', name: words, text: 'line\n' };
  }
  if (words === 'error') {
    return { output_type: 'error' };
  }
  const pairs = words.split(' ').map(word => word.split('='));
  const { filename, ...data } = Object.fromEntries(
    pairs.map(([key = '', value = 'x']) => [key, value] as const)
  );
  return { output_type: 'display_data', data, metadata: { filename } };
}

function cellOf(cell: ICase['cells'][number]): IRuleCell {
  return {
    isCode: !cell.cell_type,
    hasSource: cell.source?.trim() !== '',
    hasRun: cell.execution_count !== null,
    metadata: cell.metadata ?? {},
    outputs: (cell.outputs ?? []).map(outputOf)
  };
}

for (const [name, expected] of Object.entries(cases)) {
  test(name, () => {
    const { thumbnail, findings } = judge(expected.cells.map(cellOf), expected.execute, 'last');
    assert.deepEqual(thumbnail && [thumbnail.cell, thumbnail.output], expected.thumbnail);
    assert.deepEqual(
      findings.map(({ code, cell, severity }) => [code, cell, severity]),
      expected.warnings
    );
  });
}

test('with the first image as thumbnail, the note is still about the last', () => {
  const cells = cases['last-image-hidden']!.cells.map(cellOf);
  const { thumbnail, findings } = judge(cells, undefined, 'first');
  assert.deepEqual([thumbnail?.cell, findings[0]?.cell], [0, 1]);
});
