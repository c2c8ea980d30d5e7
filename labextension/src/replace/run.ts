import { asRequestError } from '../client/errors';
import { Model } from '../models/model';
import { IChange, Interrupted, NotebookEditor } from './editor';
import { NotebookChanges } from './notebookchanges';
import { IPreview, Skip } from './types';

/** What a person has agreed to for one notebook. Later previews do not alter it. */
export interface IJob {
  notebook: NotebookChanges;
  preview: IPreview;
  texts: Map<number, string>;
}

export interface IProblem {
  path: string;
  /** A Skip, an Interrupted or a failed request. */
  cause: unknown;
}

export interface ISummary {
  kind: 'replace' | 'undo';
  matches: number;
  notebooks: number;
  /** Of those, the ones that were edited in a document and not in a file. */
  open: number;
  problems: IProblem[];
  /** How many notebooks were not reached, and why. */
  stopped: { left: number; by: 'user' | 'server' } | null;
}

interface IDone {
  change: IChange;
  matches: number;
  restoreChoices: () => void;
}

/** One replacement, in any number of notebooks, and its Undo. Each notebook is finished or left whole. */
export class Run extends Model {
  constructor(private readonly _editor: NotebookEditor) {
    super();
  }

  /** Null once it has ended. */
  progress: { done: number; total: number } | null = null;
  summary: ISummary = emptySummary('replace');

  /** The notebooks that it has worked on, with or without success. */
  readonly paths = new Set<string>();

  /** What an Undo had to skip can be tried again. */
  get canUndo(): boolean {
    return this._done.length > 0;
  }

  stop(): void {
    this._isStopped = true;
  }

  /** `known` are the problems that the preview has shown already. */
  replace(jobs: IJob[], known: IProblem[]): Promise<void> {
    this.summary = { ...emptySummary('replace'), problems: [...known] };
    return this._each(
      jobs,
      ({ notebook }) => notebook.path,
      async ({ notebook, preview, texts }) => {
        const record = { matches: texts.size, restoreChoices: notebook.remember() };
        try {
          const change = await this._editor.replace(notebook.path, preview, texts);
          this._done.push({ ...record, change });
          notebook.noteReplaced(texts);
          this._count(
            texts.size,
            change.files.some(file => file.wasOpen)
          );
        } catch (error) {
          if (error instanceof Interrupted) {
            this._done.push({ ...record, change: error.change });
            notebook.noteReplaced(texts);
          }
          throw error;
        }
      }
    );
  }

  undo(): Promise<void> {
    this.summary = emptySummary('undo');
    return this._each(
      [...this._done],
      ({ change }) => change.path,
      async done => {
        this._count(done.matches, await this._editor.undo(done.change));
        this._done.splice(this._done.indexOf(done), 1);
        done.restoreChoices();
      }
    );
  }

  private _count(matches: number, isOpen: boolean): void {
    this.summary.matches += matches;
    this.summary.notebooks++;
    this.summary.open += Number(isOpen);
  }

  private async _each<T>(
    items: T[],
    pathOf: (item: T) => string,
    work: (item: T) => Promise<void>
  ): Promise<void> {
    let by: 'user' | 'server' = 'user';
    this._isStopped = false;
    for (const [done, item] of items.entries()) {
      if (this._isStopped) {
        this.summary.stopped = { left: items.length - done, by };
        break;
      }
      this.paths.add(pathOf(item));
      this.progress = { done, total: items.length };
      this.notify();
      try {
        await work(item);
      } catch (cause) {
        this.summary.problems.push({ path: pathOf(item), cause });
        const first = cause instanceof Interrupted ? cause.cause : cause;
        if (!(first instanceof Skip) && asRequestError(first).isUnreachable) {
          [this._isStopped, by] = [true, 'server'];
        }
      }
    }
    this.progress = null;
    this.notify();
  }

  private readonly _done: IDone[] = [];
  private _isStopped = false;
}

function emptySummary(kind: ISummary['kind']): ISummary {
  return { kind, matches: 0, notebooks: 0, open: 0, problems: [], stopped: null };
}
