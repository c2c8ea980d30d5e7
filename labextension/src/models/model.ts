import { IDisposable } from '@lumino/disposable';
import { ISignal, Signal } from '@lumino/signaling';

/** State that views follow through `useModel`. */
export class Model implements IDisposable {
  get changed(): ISignal<this, void> {
    return this._changed;
  }

  /** Counts the changes. */
  get version(): number {
    return this._version;
  }

  get isDisposed(): boolean {
    return this._isDisposed;
  }

  dispose(): void {
    this._isDisposed = true;
    Signal.clearData(this);
  }

  protected notify(): void {
    this._version++;
    this._changed.emit();
  }

  private readonly _changed = new Signal<this, void>(this);
  private _isDisposed = false;
  private _version = 0;
}
