import { IFigureHit, IMatch } from '../client/types';
import { IPassage, passageOf } from './locate';

/** A place in a saved notebook. */
export interface ITarget {
  cell: number;
  cellId?: string | null;
  /** Absent or null for the cell's source. */
  output?: number | null;
  /** Text to select there. */
  passage?: IPassage;
  /** From 1, in a text notebook's file, or in `twin`. */
  fileLine?: number | null;
  /** The paired text file, if only that holds the place. */
  twin?: string | null;
}

export function matchTarget(match: IMatch | undefined): ITarget | undefined {
  return (
    match && {
      cell: match.cell,
      cellId: match.cell_id,
      output: match.output,
      passage: passageOf(match),
      fileLine: match.file_line,
      twin: match.twin
    }
  );
}

export function figureTarget({ cell, cell_id, output }: IFigureHit): ITarget {
  return { cell, cellId: cell_id, output };
}
