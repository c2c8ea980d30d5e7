import React, { useLayoutEffect, useRef, useState } from 'react';

import { IRelatedHit } from '../client/related';
import { useModel, useServices } from '../components/hooks';
import { RelatedItems } from '../related/section';
import { Card } from './cards';
import { GridLayout } from './layout';

/** Cards of the same size as the grid's. They are few, so all are drawn. */
export function RelatedCards(props: { hits: IRelatedHit[]; folder: string }): JSX.Element {
  const { cardSize } = useModel(useServices().settings).values;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const node = box.current!;
    const measure = () => setWidth(last => node.clientWidth || last);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(node);
    return () => observer.disconnect();
  }, []);
  const layout = new GridLayout(width, cardSize);
  const card = layout.boxOf(0);
  return (
    <div ref={box}>
      <RelatedItems
        hits={props.hits}
        columns={layout.columns}
        className="nbx-RelatedCards"
        itemClass="nbx-Card"
        style={{
          gridTemplateColumns: `repeat(${layout.columns}, ${card.width}px)`,
          gridAutoRows: card.height,
          gap: card.left,
          padding: card.left
        }}
        item={hit => <Card item={hit} size={400} folder={props.folder} />}
      />
    </div>
  );
}
