import { messageOf, RoomWikiError } from '../../index';

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than this system allows',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program is using it',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a file stands where a folder is needed',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'its path is too long',
};

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(codeOf(error));
}

/**
 * Runs a piece of file work, and words its failure for the user. The work is synchronous: that is
 * cheaper for thousands of small files, and leaves no gap between checking a file and replacing it.
 */
export function fileOperation<T>(verb: string, path: string, work: () => T): Promise<T> {
  try {
    return Promise.resolve(work());
  } catch (error) {
    const cause = CAUSES[codeOf(error)] ?? messageOf(error);
    return Promise.reject(new RoomWikiError('storage', `Cannot ${verb} ${path}: ${cause}.`));
  }
}
