import { codeIcon, juliaIcon, LabIcon, pythonIcon, rKernelIcon } from '@jupyterlab/ui-components';
import React from 'react';

import { IMetadata } from '../client/types';
import { Icon } from '../components/controls';
import { formatName } from '../components/facts';
import { useServices } from '../components/hooks';

const ICONS = new Map<string, LabIcon>([
  ['python', pythonIcon],
  ['julia', juliaIcon],
  ['r', rKernelIcon]
]);

/** A text notebook shows its format, beside its language's icon. */
export function Language({ metadata }: { metadata: IMetadata }): JSX.Element | null {
  const { trans } = useServices();
  const { language } = metadata;
  const format = formatName(metadata.format, trans);
  return !(format ?? language) ? null : (
    <span className="nbx-Language" data-format={metadata.format}>
      <Icon icon={ICONS.get(language?.toLowerCase() ?? '') ?? codeIcon} />
      <span className="nbx-oneLine">{format ?? language}</span>
    </span>
  );
}
