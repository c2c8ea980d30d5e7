import { INotebookModel } from '@jupyterlab/notebook';
import React, { useState } from 'react';

import { TextButton } from '../components/controls';
import { useServices } from '../components/hooks';
import { imagesOfNotebook } from '../notebook/images';
import {
  chooseImage,
  clearMarkers,
  markedCells,
  readTooltip,
  rewriteMarker
} from '../notebook/marker';
import { IPartProps } from './props';

/** Edits the marker's tooltip, or takes the marker away. */
export function ChoiceControls({ model, saved }: IPartProps): JSX.Element | null {
  const { opener, trans } = useServices();
  const { notebook } = model;
  if (!notebook) {
    return (
      <TextButton onClick={() => void opener.open(saved.path)}>
        {trans.__('Open to Edit')}
      </TextButton>
    );
  }
  const isMarked = markedCells(notebook).length > 0;
  const automatic = imagesOfNotebook(notebook).at(saved.thumbnail?.source === 'first' ? 0 : -1);
  if (!isMarked && !automatic) {
    return null;
  }

  const setTooltip = (tooltip: string) => {
    // Only a marker can hold a tooltip, so mark the image that is the thumbnail anyway.
    if (automatic && markedCells(notebook).length === 0) {
      chooseImage(notebook, automatic);
    }
    const [cell] = markedCells(notebook);
    if (cell) {
      rewriteMarker(cell, { tooltip });
    }
  };

  return (
    <>
      <TooltipField notebook={notebook} onChange={setTooltip} />
      <TextButton disabled={!isMarked} onClick={() => clearMarkers(notebook)}>
        {trans.__('Clear Choice')}
      </TextButton>
    </>
  );
}

/** Writes at every key, so that saving never misses what has been typed. */
function TooltipField(props: {
  notebook: INotebookModel;
  onChange: (tooltip: string) => void;
}): JSX.Element {
  const { trans } = useServices();
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <label className="nbx-Field">
      {trans.__('Tooltip')}
      <input
        type="text"
        value={draft ?? readTooltip(props.notebook)}
        placeholder={trans.__('Shown on its card')}
        onChange={event => {
          setDraft(event.target.value);
          props.onChange(event.target.value.trim());
        }}
        onBlur={() => setDraft(null)}
      />
    </label>
  );
}
