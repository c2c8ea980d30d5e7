import { INotebookModel } from '@jupyterlab/notebook';
import React, { useState } from 'react';

import { TextButton } from '../components/controls';
import { useServices } from '../components/hooks';
import { isImage, ITile } from './description';
import * as history from './history';
import { chooseOutput, clearMarkers, markedCells, readTooltip, updateMarker } from './marker';
import { IPartProps } from './props';
import { markerFields } from './rule';

/** Edits the marker's tooltip, or takes the marker away. */
export function ChoiceControls({ model, saved, description }: IPartProps): JSX.Element | null {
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
  const { cover } = description;
  const automatic = cover && isImage(cover) ? cover : null;
  if (!isMarked && !automatic) {
    return null;
  }
  const label = trans.__('Clear Choice');
  return (
    <>
      <TooltipField
        value={readTooltip(notebook)}
        onChange={tooltip => setTooltip(notebook, tooltip, automatic, trans.__('Edit Tooltip'))}
      />
      <TextButton
        disabled={!isMarked}
        onClick={() => void model.edit({ label, cell: 0, apply: clearMarkers })}
      >
        {label}
      </TextButton>
    </>
  );
}

function setTooltip(
  notebook: INotebookModel,
  tooltip: string,
  automatic: ITile | null,
  label: string
): void {
  const typing = history.lastEdit(notebook);
  const isTyping = typing?.label === label;
  const original = isTyping
    ? (markerFields(typing.changes[0]!.before.metadata).tooltip ?? '')
    : readTooltip(notebook);
  if (tooltip === original) {
    // Deleting what was typed leaves the notebook as it was.
    return isTyping ? history.undo(notebook) : undefined;
  }
  const write = () => {
    // Only a marker can hold a tooltip, so mark the image that is the thumbnail anyway.
    if (automatic && markedCells(notebook).length === 0) {
      chooseOutput(notebook, notebook.cells.get(automatic.cell), automatic.output!);
    }
    for (const cell of markedCells(notebook)) {
      updateMarker(cell, { tooltip: tooltip || undefined });
    }
  };
  history.edit(notebook, label, write, isTyping);
}

/** Writes at every key, so that saving never misses what has been typed. */
function TooltipField(props: { value: string; onChange: (tooltip: string) => void }): JSX.Element {
  const { trans } = useServices();
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <label className="nbx-Field">
      {trans.__('Tooltip')}
      <input
        type="text"
        value={draft ?? props.value}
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
