import React, { useEffect, useRef, useState } from 'react';

import { IImageSource } from '../client/client';
import { asRequestError, RequestError } from '../client/errors';
import { thumbnailIcon } from '../icons';
import { Icon } from './controls';
import { useServices } from './hooks';

/** Two sizes for everything, so that the server's and the browser's caches hit. */
export type PictureSize = 400 | 800;

interface IPictureProps {
  source: IImageSource;
  size?: PictureSize;
  alt?: string;
  /** Fetch at once, and not when scrolled into view. */
  eager?: boolean;
  /** For a source without a hash: fetch again when this changes. */
  version?: string;
}

/** An image output of a saved notebook. */
export function Picture({ source, size = 400, alt, eager, version }: IPictureProps): JSX.Element {
  const { images, status } = useServices();
  const { path, cell, output, sha256 } = source;
  const frame = useRef<HTMLSpanElement>(null);
  const [result, setResult] = useState<string | RequestError | undefined>(() =>
    images.atHand(source, size)
  );

  useEffect(() => {
    const request = new AbortController();
    const load = async () => {
      status.changed.disconnect(start);
      observer.disconnect();
      const loaded = await images
        .load({ path, cell, output, sha256 }, size, request.signal)
        .catch(asRequestError);
      if (!request.signal.aborted) {
        setResult(loaded);
        if (loaded instanceof RequestError && !FINAL_REASONS.includes(loaded.reason)) {
          status.changed.connect(start);
        }
      }
    };
    const start = () => void load();
    const observer = new IntersectionObserver(
      entries => entries.some(entry => entry.isIntersecting) && start()
    );
    if (eager) {
      start();
    } else if (frame.current) {
      observer.observe(frame.current);
    }
    return () => {
      request.abort();
      observer.disconnect();
      status.changed.disconnect(start);
    };
  }, [images, status, path, cell, output, sha256, size, eager, version]);

  return <PictureFrame ref={frame} content={result} alt={alt} background={source.background} />;
}

/** Any other failure may pass, and is tried again when the server's state changes. */
const FINAL_REASONS = ['bad-image', 'image-too-large'];

interface IFrameProps {
  /** The image's URL, or why there is none, or nothing while it loads. */
  content?: string | RequestError;
  alt?: string;
  background?: 'dark' | null;
}

/** An image on white, or a placeholder that says why it cannot be shown. */
export const PictureFrame = React.forwardRef<HTMLSpanElement, IFrameProps>(function PictureFrame(
  { content, alt = '', background },
  ref
) {
  const { trans } = useServices();
  const [undrawable, setUndrawable] = useState<string | null>(null);
  const error = content instanceof RequestError ? content : null;
  if (error || content === undrawable) {
    const label =
      error?.reason === 'image-too-large'
        ? trans.__('Image too large to show')
        : trans.__('Image cannot be shown');
    return (
      <span ref={ref} className="nbx-Picture nbx-mod-broken" title={error?.message ?? label}>
        <Icon icon={thumbnailIcon} />
        <span>{label}</span>
      </span>
    );
  }
  return (
    <span ref={ref} className="nbx-Picture" data-background={background}>
      {typeof content === 'string' && (
        <img
          src={content}
          alt={alt}
          decoding="async"
          draggable={false}
          onError={() => setUndrawable(content)}
        />
      )}
    </span>
  );
});
