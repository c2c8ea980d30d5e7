/** The shapes of `GET related`. */
import { INotebookHit, IPage } from './types';

export interface IRelatedRequest {
  q?: string;
  /** Asks for the notebooks like this one. */
  path?: string;
  folder?: string;
  recursive?: boolean;
  limit: number;
}

export interface IRelatedHit extends INotebookHit {
  /** Set if it is a copy of the notebook at `path`. */
  copy: { identical: boolean; differing_cells: number } | null;
}

export interface IRelatedPage extends IPage<IRelatedHit> {
  by: 'words' | 'meaning';
  /** The query that was probably meant. The results are for it. */
  corrected: string | null;
}
