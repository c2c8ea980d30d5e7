import React from 'react';

import { IWarning } from '../client/types';
import { TextButton } from '../components/controls';
import { useServices } from '../components/hooks';
import { Notice } from '../components/states';
import { fixesFor } from './fixes';
import { IPartProps } from './props';

/** A warning about the saved file. A click goes to its cell, and a marker's offers its fix. */
export function Warning({
  model,
  saved,
  warning
}: IPartProps & { warning: IWarning }): JSX.Element {
  const { opener, trans } = useServices();
  const { cell, message } = warning;
  const fixes = fixesFor(warning, saved, trans);
  return (
    <Notice>
      {cell === null || saved.status !== 'success' ? (
        message
      ) : (
        <button
          type="button"
          className="nbx-Warning-message"
          onClick={() => void opener.open(saved.path, { cell })}
        >
          {message} <span className="nbx-link">{trans.__('Go to cell %1', cell + 1)}</span>
        </button>
      )}
      {fixes.length > 0 && (
        <div className="nbx-Actions">
          {model.isFixed(warning) ? (
            <strong>{trans.__('Fixed. Save the notebook to keep it.')}</strong>
          ) : (
            fixes.map(({ label, edit }) => (
              <TextButton key={label} onClick={() => void model.fix(warning, edit)}>
                {label}
              </TextButton>
            ))
          )}
        </div>
      )}
    </Notice>
  );
}
