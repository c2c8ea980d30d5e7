import { IDocument } from '../client/types';
import { IDescription } from './description';
import { ThumbnailModel } from './model';

/** What every part of the panel is given once the saved file has been read. */
export interface IPartProps {
  model: ThumbnailModel;
  saved: IDocument;
  description: IDescription;
}
