/** The replacement box, and under it the progress or the summary of what was replaced. */
import { closeIcon } from '@jupyterlab/ui-components';
import React from 'react';

import { IconButton, TextButton } from '../components/controls';
import { Path } from '../components/facts';
import { useModel, useServices } from '../components/hooks';
import { focusWithin } from '../components/resultkeys';
import { replaceAllIcon } from './icons';
import { describe, summarise } from './messages';
import { ReplaceModel } from './model';
import { IProblem } from './run';

export function ReplaceBox({ model }: { model: ReplaceModel }): JSX.Element | null {
  const { trans } = useServices();
  const { isOpen, replacement, canReplace, notebooks, hasMore } = useModel(model);

  const onKeyDown = (event: React.KeyboardEvent<HTMLElement>) => {
    if (event.nativeEvent.isComposing) {
      return;
    } else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      void (event.repeat || model.replaceAll());
    } else if (event.key === 'Enter' || event.key === 'ArrowDown') {
      focusWithin(event.currentTarget, 'results');
    } else if (event.key === 'ArrowUp' || event.key === 'Escape') {
      focusWithin(event.currentTarget, 'query');
    } else {
      return;
    }
    event.preventDefault();
  };

  return isOpen ? (
    <div className="nbx-ReplaceBox">
      <div className="nbx-QueryBox-field">
        <input
          type="text"
          value={replacement}
          placeholder={trans.__('Replace with')}
          aria-label={trans.__('Replace with')}
          autoComplete="off"
          spellCheck={false}
          onChange={event => (model.replacement = event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <IconButton
        icon={replaceAllIcon}
        label={trans.__('Replace All')}
        disabled={!canReplace || !(notebooks.length > 0 || hasMore)}
        onClick={() => void model.replaceAll()}
      />
    </div>
  ) : null;
}

export function ReplaceStatus({ model }: { model: ReplaceModel }): JSX.Element | null {
  const { trans } = useServices();
  const { run, counting, canUndo, isBusy } = useModel(model);
  const progress = counting ?? run?.progress;
  if (progress) {
    const { done, total } = progress;
    const verb = run?.summary.kind === 'undo' ? trans.__('Undoing…') : trans.__('Replacing…');
    return (
      <div className="nbx-ReplaceStatus nbx-ReplaceStatus-line">
        <label className="nbx-Progress">
          {counting ? trans.__('Counting…') : verb}{' '}
          {total > 1 && trans.__('%1 of %2', done + 1, total)}
          <progress max={total} value={total > 1 ? done : undefined} />
        </label>
        <TextButton onClick={() => model.stop()}>{trans.__('Stop')}</TextButton>
      </div>
    );
  }
  if (!run) {
    return null;
  }
  const { summary } = run;
  const [isRetry, isEarlier] = [summary.kind === 'undo' && run.canUndo, !run.canUndo];
  const undo = isRetry
    ? trans.__('Try Again')
    : isEarlier
      ? trans.__('Undo Earlier')
      : trans.__('Undo');
  return (
    <div className="nbx-ReplaceStatus">
      <div className="nbx-ReplaceStatus-line">
        <p role="status">{summarise(summary, trans)}</p>
        {canUndo && <TextButton onClick={() => void model.undo()}>{undo}</TextButton>}
        <IconButton
          icon={closeIcon}
          label={trans.__('Dismiss')}
          disabled={isBusy}
          onClick={() => model.dismiss()}
        />
      </div>
      <Problems problems={summary.problems} title={trans.__('Skipped')} />
    </div>
  );
}

export function Problems(props: { problems: IProblem[]; title: string }): JSX.Element | null {
  const { trans } = useServices();
  return props.problems.length === 0 ? null : (
    <section className="nbx-Skipped" aria-label={props.title} tabIndex={0}>
      <h3>{props.title}</h3>
      {props.problems.map(({ path, cause }, index) => (
        <p key={index} title={path}>
          <Path path={path} />
          {describe(cause, trans)}
        </p>
      ))}
    </section>
  );
}
