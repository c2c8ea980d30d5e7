import React from 'react';

import { PanelHeader, Section, TextButton } from '../components/controls';
import { MetadataTable, Path, titleOf } from '../components/facts';
import { useModel, useServices } from '../components/hooks';
import { Failure, Loading, notSearched, Placeholder } from '../components/states';
import { ChoiceControls } from './choice';
import { Cover } from './cover';
import { describeOpen, describeSaved } from './description';
import { lastEdit } from './history';
import { ThumbnailModel } from './model';
import { IPartProps } from './props';
import { ImageStrip } from './strip';
import { Warnings } from './warnings';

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
          {model.otherDrive
            ? notSearched(model.otherDrive, trans)
            : trans.__('Open a notebook, or select one in the file browser, to see its thumbnail.')}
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

function Details({ model, saved }: Omit<IPartProps, 'description'>): JSX.Element {
  const { trans } = useServices();
  const { notebook } = model;
  const description = notebook ? describeOpen(notebook, saved) : describeSaved(saved);
  const props = { model, saved, description };
  return (
    <>
      {(notebook || model.isReadOnly) && <SaveState model={model} />}
      <div className="nbx-Details" tabIndex={0} role="group" aria-label={saved.path}>
        <div className="nbx-Section">
          <span className="nbx-Title">{titleOf(saved.path, saved.metadata.title)}</span>
          <Path path={saved.path} />
          <Cover {...props} />
          <Warnings {...props} />
        </div>
        <Section title={trans.__('Details')}>
          <MetadataTable notebook={saved} />
        </Section>
        {(notebook || saved.status === 'success') && (
          <Section title={model.canEdit ? trans.__('Choose a Thumbnail') : trans.__('Images')}>
            <ImageStrip {...props} />
            {!model.isReadOnly && <ChoiceControls {...props} />}
          </Section>
        )}
      </div>
    </>
  );
}

/** Always there for an open notebook, so that a first edit moves nothing under the pointer. */
function SaveState({ model }: { model: ThumbnailModel }): JSX.Element {
  const { trans } = useServices();
  const { notebook } = model;
  if (!notebook || model.isReadOnly) {
    return <div className="nbx-SaveState">{trans.__('This notebook is read-only.')}</div>;
  }
  const last = lastEdit(notebook);
  return (
    <div className="nbx-SaveState" data-dirty={notebook.dirty}>
      <span role="status">
        {notebook.dirty ? trans.__('Unsaved changes.') : trans.__('All changes are saved.')}
      </span>
      {last && (
        <TextButton title={trans.__('Undo: %1', last.label)} onClick={() => model.undo()}>
          {trans.__('Undo')}
        </TextButton>
      )}
      {notebook.dirty && (
        <TextButton onClick={() => void model.save()}>{trans.__('Save')}</TextButton>
      )}
    </div>
  );
}
