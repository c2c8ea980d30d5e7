/** The keyboard's place in a list or grid whose items come and go. */
import { useEffect, useState } from 'react';

interface IItems {
  count: number;
  /** When this changes the items are another query's, and the cursor goes back to the first. */
  generation: number;
  keyAt: (index: number) => string | undefined;
  indexOf: (key: string) => number;
}

/** The cursor stays on its item when a refresh moves it, and in its place when the item goes. */
export function useCursor(items: IItems): [number, (index: number) => void] {
  const { count, generation } = items;
  const [held, setHeld] = useState<{ generation: number; index: number; key?: string }>();
  const last = held?.generation === generation ? held : undefined;
  const found = last?.key === undefined ? -1 : items.indexOf(last.key);
  const index = Math.max(0, Math.min(count - 1, found >= 0 ? found : (last?.index ?? 0)));
  const key = items.keyAt(index);
  const isBehind =
    last !== undefined && key !== undefined && (last.key !== key || last.index !== index);
  useEffect(() => {
    if (isBehind) {
      setHeld({ generation, index, key });
    }
  }, [isBehind, generation, index, key]);
  return [index, to => setHeld({ generation, index: to, key: items.keyAt(to) })];
}
