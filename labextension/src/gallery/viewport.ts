import { RefObject, useLayoutEffect, useMemo, useState } from 'react';

import { GridLayout } from './layout';
import { GalleryModel } from './model';

interface IViewport {
  layout: GridLayout;
  /** Zero until the grid has been measured. */
  height: number;
  topRow: number;
  onScroll: () => void;
}

/** Follows the size and scroll position of the grid. It renders again per row, not per pixel. */
export function useViewport(
  grid: RefObject<HTMLElement>,
  cardSize: number,
  model: GalleryModel
): IViewport {
  const { generation, isCounting } = model.results;
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  const [topRow, setTopRow] = useState(0);
  const layout = useMemo(() => new GridLayout(width, cardSize), [width, cardSize]);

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

  useLayoutEffect(() => model.resetPosition(), [model, generation]);

  // The position is counted in cards, so that the same ones stay in view when the layout changes.
  useLayoutEffect(() => {
    const node = grid.current;
    if (node && width > 0) {
      const row = Math.floor(model.position / layout.columns);
      const top = Math.round((row + (model.position % 1)) * layout.rowHeight);
      // A restored position may lie beyond the cards that are known before the count is in.
      const isBeyond = isCounting && top > node.scrollHeight - node.clientHeight;
      if (!isBeyond && Math.abs(top - node.scrollTop) >= 1) {
        node.scrollTo(0, top);
      }
      setTopRow(layout.rowAt(node.scrollTop));
    }
  }, [grid, layout, width, model, generation, isCounting]);

  const onScroll = () => {
    const offset = Math.max(0, grid.current?.scrollTop ?? 0);
    const row = layout.rowAt(offset);
    const card = Math.floor(model.position);
    const isSameRow = Math.floor(card / layout.columns) === row;
    model.position = (isSameRow ? card : row * layout.columns) + (offset / layout.rowHeight - row);
    setTopRow(row);
  };

  return { layout, height, topRow, onScroll };
}
