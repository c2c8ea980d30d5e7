import React from 'react';

import { IDocument } from '../client/types';
import { PanelHeader, Section, TextButton } from '../components/controls';
import { MetadataTable, Path, titleOf } from '../components/facts';
import { useModel, useServices } from '../components/hooks';
import { Picture } from '../components/picture';
import { Failure, Loading, Placeholder } from '../components/states';
import { ChoiceControls } from './choice';
import { ThumbnailModel } from './model';
import { IPartProps } from './props';
import { ImageStrip } from './strip';
import { Warning } from './warnings';

export function ThumbnailPanel({ model }: { model: ThumbnailModel }): JSX.Element {
  const { trans } = useServices();
  return (
    <>
      <PanelHeader title={trans.__('Notebook Thumbnail')} />
      <Content model={model} />
    </>
  );
}

function Content({ model }: { model: ThumbnailModel }): JSX.Element {
  const { status, trans } = useServices();
  const { path, saved } = useModel(model);
  const serverError = useModel(status).error;
  const error = path === null ? serverError : saved.error;
  if (error) {
    return <Failure error={error} retry={() => model.reload()} />;
  }
  if (path === null) {
    return (
      <Placeholder title={trans.__('No notebook')}>
        <p>
          {trans.__('Open a notebook, or select one in the file browser, to see its thumbnail.')}
        </p>
      </Placeholder>
    );
  }
  return saved.value?.path === path ? (
    <Details key={path} model={model} saved={saved.value} />
  ) : (
    <Loading />
  );
}

function Details(props: IPartProps): JSX.Element {
  const { trans } = useServices();
  const { model, saved } = props;
  return (
    <>
      {model.notebook && <SaveState model={model} />}
      <div className="nbx-Details" tabIndex={0} role="group" aria-label={saved.path}>
        <div className="nbx-Section">
          <span className="nbx-Title">{titleOf(saved.path, saved.metadata.title)}</span>
          <Path path={saved.path} />
          <SavedThumbnail saved={saved} />
          {saved.warnings.map((warning, index) => (
            <Warning key={index} {...props} warning={warning} />
          ))}
        </div>
        <Section title={trans.__('Details')}>
          <MetadataTable notebook={saved} />
        </Section>
        {saved.status === 'success' && (
          <Section title={trans.__('Choose a Thumbnail')}>
            <ImageStrip {...props} />
            <ChoiceControls {...props} />
          </Section>
        )}
      </div>
    </>
  );
}

/** Always there for an open notebook, so that a first edit moves nothing under the pointer. */
function SaveState({ model }: { model: ThumbnailModel }): JSX.Element {
  const { trans } = useServices();
  const isDirty = !!model.notebook?.dirty;
  return (
    <div className="nbx-SaveState" data-dirty={isDirty}>
      <span role="status">
        {isDirty
          ? trans.__('Showing the saved file. There are unsaved changes.')
          : trans.__('All changes are saved.')}
      </span>
      {isDirty && <TextButton onClick={() => void model.save()}>{trans.__('Save')}</TextButton>}
    </div>
  );
}

function SavedThumbnail({ saved }: { saved: IDocument }): JSX.Element {
  const { opener, trans } = useServices();
  const { path, thumbnail, warnings, status } = saved;
  if (!thumbnail) {
    let reason = trans.__('No thumbnail: the notebook has no image output.');
    if (status !== 'success') {
      reason = trans.__('No thumbnail: the file could not be read in full.');
    } else if (warnings.some(warning => warning.code.startsWith('marker-'))) {
      reason = trans.__('No thumbnail: its marker is broken.');
    }
    return <p className="nbx-NoThumbnail">{reason}</p>;
  }
  const { cell, output, source, tooltip } = thumbnail;
  const reasons = {
    marker: trans.__('Chosen by the marker in cell %1', cell + 1),
    last: trans.__('No marker, so the last image: cell %1', cell + 1),
    first: trans.__('No marker, so the first image: cell %1', cell + 1)
  };
  return (
    <>
      <button
        type="button"
        className="nbx-Thumbnail"
        title={trans.__('Go to cell %1', cell + 1)}
        onClick={() => void opener.open(path, { cell, output })}
      >
        <Picture source={{ path, ...thumbnail }} size={800} alt={trans.__('Thumbnail')} />
        <span className="nbx-hint">{reasons[source]}</span>
      </button>
      {tooltip && <p className="nbx-Thumbnail-tooltip">{tooltip}</p>}
    </>
  );
}
