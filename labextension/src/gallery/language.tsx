import { codeIcon, juliaIcon, LabIcon, pythonIcon, rKernelIcon } from '@jupyterlab/ui-components';
import React from 'react';

import { Icon } from '../components/controls';

const ICONS = new Map<string, LabIcon>([
  ['python', pythonIcon],
  ['julia', juliaIcon],
  ['r', rKernelIcon]
]);

export function Language({ name }: { name: string }): JSX.Element {
  return (
    <span className="nbx-Language">
      <Icon icon={ICONS.get(name.toLowerCase()) ?? codeIcon} />
      <span className="nbx-oneLine">{name}</span>
    </span>
  );
}
