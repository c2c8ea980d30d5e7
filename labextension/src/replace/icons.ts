import { icon } from '../icons';

/** An arrow that leads from an empty box to a full one. */
export const replaceIcon = icon(
  'replace',
  'M14 2h8v8h-8zM16 4v4h4V4zM2 14h9v8H2zM12 5v2H7.5v2H10l-3.5 4L3 9h2.5V5z'
);

export const replaceAllIcon = icon(
  'replace-all',
  'M14 2h8v8h-8zM16 4v4h4V4zM2 14h9v8H2zM13 14h3.5v8H13zM18.5 14H22v8h-3.5z' +
    'M12 5v2H7.5v2H10l-3.5 4L3 9h2.5V5z'
);
