import { Dialog, showDialog } from '@jupyterlab/apputils';
import React from 'react';

import { ServicesContext } from '../components/hooks';
import { ignoreHeldKey } from '../heldkeys';
import { IServices } from '../tokens';
import { Problems } from './controls';
import { matchCount, notebookCount } from './messages';
import { IPlan } from './model';

/** States what Replace All is about to do, and asks. */
export async function confirm(services: IServices, plan: IPlan): Promise<boolean> {
  const { trans } = services;
  const { jobs, matches, problems, replacement } = plan;
  const counts = [matchCount(matches, trans), notebookCount(jobs.length, trans)];
  const question = replacement
    ? trans.__('Replace %1 in %2 with “%3”?', ...counts, replacement)
    : trans.__('Delete %1 in %2?', ...counts);
  ignoreHeldKey();
  const { button } = await showDialog({
    title: trans.__('Replace All'),
    body: (
      <ServicesContext.Provider value={services}>
        <div className="nbx-Widget nbx-ReplaceQuestion">
          <p>{matches > 0 ? question : trans.__('There is nothing to replace.')}</p>
          {matches > 0 && (
            <p className="nbx-hint">
              {trans.__('Closed notebooks are saved at once. Open ones change in their editors.')}
            </p>
          )}
          <Problems problems={problems} title={trans.__('Will be skipped')} />
        </div>
      </ServicesContext.Provider>
    ),
    buttons:
      matches > 0
        ? [Dialog.cancelButton(), Dialog.warnButton({ label: trans.__('Replace') })]
        : [Dialog.cancelButton({ label: trans.__('Close') })]
  });
  return button.accept;
}
