import { NotebookPanel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';

/** Whether the file has changed since it was opened or saved here, as after `git switch`. */
export async function isOutdated(
  { context }: NotebookPanel,
  contents: Contents.IManager
): Promise<boolean> {
  const known = context.contentsModel;
  // A shared document follows its file by itself.
  if (!context.isReady || !known || context.model.collaborative) {
    return false;
  }
  try {
    const file = await contents.get(context.path, { content: false });
    if (file.last_modified === known.last_modified) {
      return false;
    }
    // Switching to a branch and back changes only the time.
    return (
      !known.hash ||
      known.hash !== (await contents.get(context.path, { content: false, hash: true })).hash
    );
  } catch {
    return false; // With no file to load, the open copy is the best there is.
  }
}
