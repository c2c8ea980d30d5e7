import React, { startTransition, useEffect, useState } from 'react';

import { IFigureHit, INotebookHit, IWarning } from '../client/types';
import { Icon } from '../components/controls';
import { Age, Path, titleOf, WarningBadge } from '../components/facts';
import { useServices } from '../components/hooks';
import { Picture, PictureSize } from '../components/picture';
import { Snippet } from '../components/snippet';
import { warningIcon } from '../icons';
import { Language } from './language';
import { GalleryItem, isFigure } from './model';

interface ICardProps<T> {
  item: T;
  size: PictureSize;
  /** The gallery's folder, which the card's path leaves out. */
  folder: string;
}

export const Card = React.memo(function Card({ item, ...rest }: ICardProps<GalleryItem>) {
  // React draws a transition in slices, so a screenful of new cards makes no long task.
  const [isDrawn, setDrawn] = useState(false);
  useEffect(() => startTransition(() => setDrawn(true)), []);
  if (!isDrawn) {
    return null;
  }
  return isFigure(item) ? (
    <FigureCard item={item} {...rest} />
  ) : (
    <NotebookCard item={item} {...rest} />
  );
});

function within(folder: string, path: string): string {
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}

function NotebookCard({ item, size, folder }: ICardProps<INotebookHit>): JSX.Element {
  const { path, thumbnail, metadata, matches } = item;
  const title = titleOf(path, metadata.title);
  const tooltip = thumbnail?.tooltip;
  return (
    <div className="nbx-Card-content" title={[title, tooltip, path].filter(Boolean).join('\n')}>
      {thumbnail ? (
        <Picture source={{ path, ...thumbnail }} size={size} eager />
      ) : (
        <TextCover item={item} title={title} />
      )}
      <div className="nbx-Card-caption">
        {thumbnail && <span className="nbx-Title nbx-oneLine">{title}</span>}
        {tooltip && <span className="nbx-Card-tooltip">{tooltip}</span>}
        {matches[0] && <Snippet match={matches[0]} />}
        <Path path={within(folder, path)} />
        <span className="nbx-Card-facts">
          {metadata.language && <Language name={metadata.language} />}
          <Age modified={item.modified} />
          <WarningBadge notebook={item} />
        </span>
      </div>
    </div>
  );
}

/** The warning that explains why a notebook has no picture, if one does. */
function faultOf({ status, warnings }: INotebookHit): IWarning | undefined {
  const isMarker = (warning: IWarning) => warning.code.startsWith('marker-');
  return status === 'success'
    ? warnings.find(isMarker)
    : (warnings.find(warning => !isMarker(warning)) ?? warnings[0]);
}

/** A notebook without a thumbnail is known by its title and opening lines. */
function TextCover({ item, title }: { item: INotebookHit; title: string }): JSX.Element {
  const { trans } = useServices();
  const fault = faultOf(item);
  const headings = {
    success: trans.__('Broken thumbnail marker'),
    partial: trans.__('Damaged notebook'),
    failed: trans.__('Cannot be read')
  };
  return (
    <div className="nbx-Cover">
      <span className="nbx-Title">{title}</span>
      {fault ? (
        <div className="nbx-Cover-text" data-status={item.status} title={fault.message}>
          <strong className="nbx-Cover-fault">
            <Icon icon={warningIcon} />
            {headings[item.status]}
          </strong>
          {fault.message}
        </div>
      ) : (
        <div className="nbx-Cover-text" data-kind={item.preview_kind}>
          {item.preview || (!item.metadata.title && <em>{trans.__('Empty notebook')}</em>)}
        </div>
      )}
    </div>
  );
}

function FigureCard({ item, size, folder }: ICardProps<IFigureHit>): JSX.Element {
  const { trans } = useServices();
  const notebook = titleOf(item.path, item.title);
  const caption = item.caption || notebook;
  return (
    <div
      className="nbx-Card-content"
      title={[...new Set([caption, notebook, item.path])].join('\n')}
    >
      <Picture source={item} size={size} eager />
      <div className="nbx-Card-caption">
        <span className="nbx-Title nbx-oneLine">{caption}</span>
        <Path path={within(folder, item.path)} />
        <span className="nbx-Card-facts">
          <span className="nbx-oneLine">{trans.__('Cell %1', item.cell + 1)}</span>
          <Age modified={item.modified} />
        </span>
      </div>
    </div>
  );
}
