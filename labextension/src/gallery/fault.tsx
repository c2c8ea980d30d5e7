/** What is wrong with a notebook, said on its card. */
import React from 'react';

import { INotebookSummary, IWarning } from '../client/types';
import { Icon } from '../components/controls';
import { problemsOf } from '../components/facts';
import { useServices } from '../components/hooks';
import { warningIcon } from '../icons';
import { WholeLines } from './lines';

type Notebook = Pick<INotebookSummary, 'status' | 'warnings'>;

const isMarker = (warning: IWarning) => warning.code.startsWith('marker-');

/** Why the file could not be read to its end, if it could not. */
export function damageOf({ status, warnings }: Notebook): IWarning | undefined {
  return status === 'success' ? undefined : (warnings.find(w => !isMarker(w)) ?? warnings[0]);
}

/** The warning that explains why a notebook has no picture, if one does. */
export function faultOf(notebook: Notebook): IWarning | undefined {
  return damageOf(notebook) ?? problemsOf(notebook).find(isMarker);
}

export function Fault(props: { status: Notebook['status']; warning: IWarning }): JSX.Element {
  const { trans } = useServices();
  const { status, warning } = props;
  const headings = {
    success: trans.__('Broken thumbnail marker'),
    partial: trans.__('Damaged notebook'),
    failed: trans.__('Cannot be read')
  };
  return (
    <WholeLines className="nbx-Fault" data-status={status} title={warning.message}>
      <strong>
        <Icon icon={warningIcon} />
        {headings[status]}
      </strong>
      <br />
      {warning.message}
    </WholeLines>
  );
}
