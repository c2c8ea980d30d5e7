/** Previews, edits and restores one notebook, wherever each of its files is at the moment. */
import { IEdit, IReversal, localise, restoring, reversalOf, textsOf } from './edits';
import { inJson, isIpynb, sourcesOf } from './ipynb';
import { Content, IPreview, IPreviewFile, Obstacle, Skip } from './types';

/** A file as it was when it was taken. */
export interface IHandle {
  /** Its edits go to a document's model, and are saved with that. */
  isOpen: boolean;
  content: Content;
  /** It throws Skip, with nothing changed, if the file is no longer as it was. */
  write(edits: IEdit[]): Promise<void>;
  /** Notes whether it is trusted, and gives the function that makes it so again after an edit. */
  keepTrust?(): Promise<() => Promise<void>>;
  release?(): void;
}

export interface IPlaces {
  /** Null unless it is open in this browser. */
  open(path: string): Promise<IHandle | null>;
  /** Open elsewhere, under jupyter-collaboration. */
  shared(file: IPreviewFile): Promise<IHandle>;
  closed(path: string): Promise<IHandle>;
}

/** The server's answers, for one query. */
export interface IPreviewer {
  preview(path: string, open: Record<string, Content>): Promise<IPreview>;
  /** Edits of a text notebook's cells as edits of its text, in code points. */
  splices(path: string, text: string, edits: IEdit[]): Promise<IEdit[]>;
}

interface IFileChange {
  path: string;
  wasOpen: boolean;
  exact: IReversal;
  /** Of an .ipynb. It still serves when the notebook has been opened or closed since. */
  inCells?: IReversal;
}

/** What Undo needs. */
export interface IChange {
  path: string;
  /** All of the notebook's, written or not. */
  paths: string[];
  files: IFileChange[];
}

/** A write failed, and so did taking it back. The notebook may be changed, wholly or in part. */
export class Interrupted extends Error {
  constructor(
    readonly change: IChange,
    cause: unknown
  ) {
    super('interrupted', { cause });
  }
}

/** The others are about the content, which Undo checks for itself. */
const OBSTACLES_TO_UNDO: (Obstacle | null)[] = ['read-only', 'open-as-json', 'open-elsewhere'];

export class NotebookEditor {
  constructor(
    private readonly _places: IPlaces,
    private readonly _server: IPreviewer
  ) {}

  async preview(path: string): Promise<IPreview> {
    const open: Record<string, Content> = {};
    const read = async (paths: string[]) => {
      const count = Object.keys(open).length;
      for (const each of paths.filter(each => !(each in open))) {
        const handle = await this._places.open(each);
        if (handle) {
          open[each] = handle.content;
        }
      }
      return Object.keys(open).length > count;
    };
    await read([path]);
    const preview = await this._server.preview(path, open);
    // Only the answer tells which files are paired with this one.
    return (await read(pathsOf(preview))) ? this._server.preview(path, open) : preview;
  }

  /** `texts` holds what is to take the place of some of the preview's occurrences, by index. */
  replace(path: string, preview: IPreview, texts: Map<number, string>): Promise<IChange> {
    return this._with(preview.files, async handles => {
      // After the files were read, so that a version vouches for what is about to be edited.
      const open = [...handles].filter(([, handle]) => handle.isOpen);
      const now = await this._server.preview(
        path,
        Object.fromEntries(open.map(([each, { content }]) => [each, content]))
      );
      if (versionOf(now) !== versionOf(preview)) {
        throw new Skip('changed');
      } else if (now.obstacle) {
        throw new Skip(now.obstacle);
      }
      const edits = [...texts].flatMap(([index, text]) =>
        preview.occurrences[index]!.places.map(place => ({ ...place, text }))
      );
      const steps = [];
      for (const [each, handle] of handles) {
        const own = edits.filter(edit => edit.path === each);
        steps.push({ handle, ...(await this._prepare(each, handle, own)) });
      }
      const change: IChange = { path, paths: pathsOf(preview), files: [] };
      const restoreTrust = await keepTrust([...handles.values()]);
      try {
        for (const step of steps) {
          change.files.push(step.change);
          await step.handle.write(step.edits);
        }
        await restoreTrust();
      } catch (error) {
        if (error instanceof Skip && error.reason !== 'no-answer') {
          change.files.pop(); // That one is known not to have been written.
        }
        await this._rollBack(change, error);
        throw error;
      }
      return change;
    });
  }

  /** All of the notebook's files or none. It resolves to whether an open document was edited. */
  async undo(change: IChange): Promise<boolean> {
    const now = await this.preview(change.path);
    if (now.obstacle && OBSTACLES_TO_UNDO.includes(now.obstacle)) {
      throw new Skip(now.obstacle);
    } else if (pathsOf(now).sort().join() !== [...change.paths].sort().join()) {
      throw new Skip('reopened');
    }
    const written = new Map(change.files.map(file => [file.path, file]));
    return this._with(now.files, async handles => {
      const steps = [...handles].map(([path, handle]) => ({
        handle,
        edits: written.has(path) ? undoEdits(written.get(path)!, handle) : []
      }));
      // A file that gets its old bytes back has its old signature too. One saved since does not.
      const savedSince = change.files.filter(file => file.wasOpen);
      const restoreTrust = await keepTrust(savedSince.map(file => handles.get(file.path)!));
      // Those after the first are written even if unchanged: the text must stay the newer file.
      const first = steps.findIndex(step => step.edits.length > 0);
      for (const { handle, edits } of first < 0 ? [] : steps.slice(first)) {
        await handle.write(edits);
      }
      await restoreTrust();
      return steps.some(({ handle, edits }) => handle.isOpen && edits.length > 0);
    });
  }

  private async _prepare(
    path: string,
    { content, isOpen }: IHandle,
    chosen: IEdit[]
  ): Promise<{ edits: IEdit[]; change: IFileChange }> {
    const texts = textsOf(content);
    let edits: IEdit[];
    let inCells: IReversal | undefined;
    if (typeof content === 'string' && !isIpynb(path)) {
      edits = localise(texts, await this._server.splices(path, content, chosen));
    } else {
      const sources = typeof content === 'string' ? sourcesOf(content) : texts;
      edits = localise(sources, chosen);
      inCells = isIpynb(path) ? reversalOf(sources, edits) : undefined;
      edits = typeof content === 'string' ? inJson(content, edits) : edits;
    }
    return { edits, change: { path, wasOpen: isOpen, exact: reversalOf(texts, edits), inCells } };
  }

  private async _rollBack(change: IChange, cause: unknown): Promise<void> {
    try {
      if (change.files.length > 0) {
        await this.undo(change);
      }
    } catch {
      throw new Interrupted(change, cause);
    }
  }

  private async _with<T>(
    files: IPreviewFile[],
    work: (handles: Map<string, IHandle>) => Promise<T>
  ): Promise<T> {
    const places = this._places;
    const handles = new Map<string, IHandle>();
    try {
      for (const file of files) {
        const open = await places.open(file.path);
        const handle =
          open ?? (await (file.shared ? places.shared(file) : places.closed(file.path)));
        handles.set(file.path, handle);
      }
      return await work(handles);
    } finally {
      handles.forEach(handle => handle.release?.());
    }
  }
}

/** Jupytext will not open a pair while it is half written, so trust is restored after all of it. */
async function keepTrust(handles: IHandle[]): Promise<() => Promise<unknown>> {
  const restorers = await Promise.all(handles.flatMap(handle => handle.keepTrust?.() ?? []));
  return () => Promise.all(restorers.map(restore => restore()));
}

export function versionOf({ files }: IPreview): string {
  return JSON.stringify(files.map(({ path, version }) => [path, version]).sort());
}

function pathsOf({ files }: IPreview): string[] {
  return files.map(file => file.path);
}

function undoEdits(
  { exact, inCells, wasOpen }: IFileChange,
  { content, isOpen }: IHandle
): IEdit[] {
  let edits = restoring(textsOf(content), exact);
  if (!edits && inCells && isOpen !== wasOpen) {
    const isJson = typeof content === 'string';
    edits = restoring(isJson ? sourcesOf(content) : textsOf(content), inCells);
    edits = edits && isJson ? inJson(content, edits) : edits;
  }
  if (!edits) {
    throw new Skip(isOpen === wasOpen || inCells ? 'changed' : 'reopened');
  }
  return edits;
}
