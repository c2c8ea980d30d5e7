import { createContext, useCallback, useContext, useSyncExternalStore } from 'react';

import { Model } from '../models/model';
import { IServices } from '../tokens';

export const ServicesContext = createContext<IServices | null>(null);

export function useServices(): IServices {
  const services = useContext(ServicesContext);
  if (!services) {
    throw new Error('This view must be rendered inside a ServicesContext');
  }
  return services;
}

/** Render again whenever the model changes. */
export function useModel<T extends Model>(model: T): T {
  const subscribe = useCallback(
    (onChanged: () => void) => {
      model.changed.connect(onChanged);
      return () => void model.changed.disconnect(onChanged);
    },
    [model]
  );
  useSyncExternalStore(subscribe, () => model.version);
  return model;
}
