import React, { useLayoutEffect, useRef } from 'react';

/** Shows as many whole lines as there is room for, then an ellipsis. CSS can clamp only to a count. */
export function WholeLines({ children, ...props }: React.ComponentProps<'div'>): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const node = room.current;
    if (node) {
      observer.observe(node);
      return () => observer.unobserve(node);
    }
  }, []);
  return (
    <div ref={room} {...props}>
      <div className="nbx-WholeLines">{children}</div>
    </div>
  );
}

// All are measured before any is changed, so that a screenful of cards is laid out once.
const observer = new ResizeObserver(entries => {
  const counts = entries.map(({ target, contentRect }) =>
    Math.floor(contentRect.height / parseFloat(getComputedStyle(target).lineHeight) + 0.01)
  );
  entries.forEach(({ target }, index) => {
    const { style } = target.firstElementChild as HTMLElement;
    style.webkitLineClamp = String(counts[index] || 1);
    style.visibility = counts[index] ? '' : 'hidden';
  });
});
