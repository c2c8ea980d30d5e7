import { versionOf } from './editor';
import { IOccurrence, IPreview } from './types';

/**
 * One notebook's preview, and which of its occurrences are left out.
 *
 * When the notebook changes, an occurrence stays in only if it is known to be one that was in.
 */
export class NotebookChanges {
  constructor(readonly path: string) {}

  preview: IPreview | null = null;
  /** Why there is no preview. */
  error: unknown = null;
  isLeftOut = false;

  get occurrences(): IOccurrence[] {
    return this.preview?.occurrences ?? [];
  }

  /** Behind damage there may be occurrences that could not be read. */
  get isWorthListing(): boolean {
    return !!this.error || this.occurrences.length > 0 || this.preview?.obstacle === 'damaged';
  }

  get isBlocked(): boolean {
    return !!this.error || !!this.preview?.obstacle;
  }

  isChosen(index: number): boolean {
    const isEditable = !this.isBlocked && this.occurrences[index]?.locked === false;
    return isEditable && !this.isLeftOut && !this._leftOut.has(index);
  }

  chosen(): number[] {
    return [...this.occurrences.keys()].filter(index => this.isChosen(index));
  }

  toggle(index: number): void {
    if (this.isLeftOut) {
      this.isLeftOut = false;
      this._leftOut = new Set(this.occurrences.keys());
    }
    if (!this._leftOut.delete(index)) {
      this._leftOut.add(index);
    }
  }

  /** The next preview may find the term within these new texts, and must not offer it again. */
  noteReplaced(texts: Map<number, string>): void {
    const kept = new Set<string>();
    const shifts = new Map<string, number>();
    for (const [index, { places }] of this.occurrences.entries()) {
      const { path, cell, start, end } = places[0];
      const shift = shifts.get(`${cell}:${path}`) ?? 0;
      const text = texts.get(index);
      if (text !== undefined) {
        shifts.set(`${cell}:${path}`, shift + Array.from(text).length - (end - start));
      } else if (!this._leftOut.has(index)) {
        kept.add(placeKey(path, cell, start + shift));
      }
    }
    this._keptPlaces = kept;
  }

  /** A function that brings the choices back to what they are now, for the next preview to start from. */
  remember(): () => void {
    const [preview, leftOut] = [this.preview, new Set(this._leftOut)];
    return () => {
      [this.preview, this._leftOut, this._keptPlaces] = [preview, leftOut, null];
    };
  }

  update(preview: IPreview): void {
    if (this.preview && versionOf(preview) !== versionOf(this.preview)) {
      const stays = this._staying(preview.occurrences);
      this._leftOut = new Set([...preview.occurrences.keys()].filter(index => !stays(index)));
      this._keptPlaces = null;
    }
    [this.preview, this.error] = [preview, null];
  }

  private _staying(next: IOccurrence[]): (index: number) => boolean {
    const kept = this._keptPlaces;
    if (kept) {
      return index => {
        const { path, cell, start } = next[index]!.places[0];
        return kept.has(placeKey(path, cell, start));
      };
    }
    const [before, after] = [this.occurrences.map(lineKey), next.map(lineKey)];
    if (this._leftOut.size === 0 || before.join() === after.join()) {
      return index => !this._leftOut.has(index);
    }
    const wereIn = new Set(before);
    this._leftOut.forEach(index => wereIn.delete(before[index]!));
    return index => wereIn.has(after[index]!);
  }

  private _leftOut = new Set<number>();
  private _keptPlaces: Set<string> | null = null;
}

function placeKey(path: string, cell: number, start: number): string {
  return `${cell}:${start}:${path}`;
}

function lineKey({ before, text, after }: IOccurrence): string {
  return JSON.stringify([before, text, after]);
}
