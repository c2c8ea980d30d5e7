/** Where each card goes. All have one size, so any part of the grid is known without the rest. */

const GAP = 12;
/** Room for the lines of text under a card's picture. */
const CAPTION_HEIGHT = 68;
const PICTURE_RATIO = 0.68;
const TALLEST_PICTURE = 360;
/** Rows drawn beyond each edge of the view, so that their images arrive in time. */
const SPARE_ROWS = 1;

export interface IBox {
  left: number;
  top: number;
  width: number;
  height: number;
}

export class GridLayout {
  constructor(width: number, cardSize: number) {
    this.columns = Math.max(1, Math.floor((width - GAP) / (cardSize + GAP)));
    this.cardWidth = Math.max(0, Math.floor((width - GAP) / this.columns - GAP));
    this._cardHeight =
      Math.min(TALLEST_PICTURE, Math.round(this.cardWidth * PICTURE_RATIO)) + CAPTION_HEIGHT;
    this.rowHeight = this._cardHeight + GAP;
  }

  readonly columns: number;
  readonly cardWidth: number;
  readonly rowHeight: number;

  heightOf(count: number): number {
    return GAP + Math.ceil(count / this.columns) * this.rowHeight;
  }

  rowAt(offset: number): number {
    return Math.floor(offset / this.rowHeight);
  }

  boxOf(index: number): IBox {
    return {
      left: GAP + (index % this.columns) * (this.cardWidth + GAP),
      top: GAP + Math.floor(index / this.columns) * this.rowHeight,
      width: this.cardWidth,
      height: this._cardHeight
    };
  }

  /** The first and last card to draw when this row is at the top of a view of this height. */
  range(topRow: number, viewHeight: number, count: number): [number, number] {
    const endRow = topRow + Math.ceil(viewHeight / this.rowHeight) + 1 + SPARE_ROWS;
    const last = Math.min(count, endRow * this.columns) - 1;
    return [Math.max(0, Math.min(last, (topRow - SPARE_ROWS) * this.columns)), last];
  }

  /** The nearest scroll position at which the whole card is in view. */
  scrollTopFor(index: number, scrollTop: number, viewHeight: number): number {
    const { top, height } = this.boxOf(index);
    return Math.min(top - GAP, Math.max(scrollTop, top + height + GAP - viewHeight));
  }

  private readonly _cardHeight: number;
}
