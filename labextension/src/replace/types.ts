/** What Replace and the server say to each other. Positions in these count code points. */

export interface ICell {
  kind: 'code' | 'markdown' | 'raw';
  source: string;
  /** Its metadata says that it is not editable. */
  locked: boolean;
}

/** The cells of what is open as a notebook, or else a file's text. */
export type Content = string | ICell[];

export interface IPlace {
  path: string;
  cell: number;
  start: number;
  end: number;
}

export interface IOccurrence {
  kind: 'code' | 'markdown';
  line: number;
  column: number;
  file_line: number | null;
  before: string;
  text: string;
  after: string;
  /** Null unless the term is a pattern. */
  groups: (string | null)[] | null;
  locked: boolean;
  /** One in each file of a Jupytext pair. */
  places: [IPlace, ...IPlace[]];
}

export interface IPreviewFile {
  path: string;
  form: 'cells' | 'text';
  version: string;
  /** Someone has it open under jupyter-collaboration. */
  shared: boolean;
}

export type Obstacle =
  | 'damaged'
  | 'old-format'
  | 'not-a-number'
  | 'read-only'
  | 'open-as-json'
  | 'open-elsewhere'
  | 'too-many'
  | 'pair-differs';

export interface IPreview {
  /** In the order in which to write them. */
  files: IPreviewFile[];
  obstacle: Obstacle | null;
  occurrences: IOccurrence[];
}

export type SkipReason =
  Obstacle | 'changed' | 'reopened' | 'open-twice' | 'no-answer' | 'running' | 'locked';

/** Why a notebook is left as it is. */
export class Skip extends Error {
  constructor(readonly reason: SkipReason) {
    super(reason);
  }
}
