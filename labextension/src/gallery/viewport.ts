import { RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';

import { GridLayout } from './layout';

interface IViewport {
  layout: GridLayout;
  /** Zero until the grid has been measured. */
  height: number;
  topRow: number;
  onScroll: () => void;
}

/** Follows the size and scroll position of the grid. It renders again per row, not per pixel. */
export function useViewport(grid: RefObject<HTMLElement>, cardSize: number): IViewport {
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  const [topRow, setTopRow] = useState(0);
  const layout = useMemo(() => new GridLayout(width, cardSize), [width, cardSize]);
  /** Counted in cards, so that the same ones stay in view when the layout changes. */
  const anchor = useRef({ card: 0, fraction: 0 });

  useLayoutEffect(() => {
    const node = grid.current;
    if (!node) {
      return;
    }
    const measure = () => {
      // A hidden tab has no size; keep its cards for when it comes back.
      if (node.clientWidth > 0) {
        setWidth(node.clientWidth);
        setHeight(node.clientHeight);
      }
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(node);
    return () => observer.disconnect();
  }, [grid]);

  useLayoutEffect(() => {
    const row = Math.floor(anchor.current.card / layout.columns);
    grid.current?.scrollTo(0, Math.ceil((row + anchor.current.fraction) * layout.rowHeight));
    setTopRow(row);
  }, [grid, layout]);

  const onScroll = () => {
    const offset = Math.max(0, grid.current?.scrollTop ?? 0);
    const row = layout.rowAt(offset);
    const { card } = anchor.current;
    anchor.current = {
      card: Math.floor(card / layout.columns) === row ? card : row * layout.columns,
      fraction: offset / layout.rowHeight - row
    };
    setTopRow(row);
  };

  return { layout, height, topRow, onScroll };
}
