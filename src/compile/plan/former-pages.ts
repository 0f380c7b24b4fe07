// A page that the owner merged, renamed or dropped leaves its name with the page that took over.

import type { Settings } from '../../settings';
import { hash } from '../../util/hash';
import type { PageIdentity } from '../../wiki/page/page';
import type { PageState } from '../../wiki/page/state';
import { type Address, destinationKey, identityAt, otherNotesTitle } from './placement';

const NAME_LENGTH = 8;

export type Successor = PageIdentity & Pick<PageState, 'replaces'>;

/** How `PageState.replaces` names a page. A hash gives nothing away if its notes opt out. */
export function pageKeyHash(page: PageIdentity): string {
  return hash(destinationKey(page), NAME_LENGTH);
}

/** Returns a function that gives where the owner sent what is meant for an address, if anywhere. */
export function redirectsAmong(
  pages: Successor[],
  settings: Pick<Settings, 'grouping'>,
): (address: Address) => Address | undefined {
  const successors = new Map(
    pages.flatMap((page) => page.replaces?.map((name) => [name, page]) ?? []),
  );
  if (successors.size === 0) return () => undefined;
  for (const page of pages) successors.delete(pageKeyHash(page));
  return (address) => {
    // One plan takes for a subject what another took for a topic.
    const [successor] = [address.isSubject, !address.isSubject].flatMap(
      (isSubject) =>
        successors.get(pageKeyHash(identityAt({ ...address, isSubject }, settings))) ?? [],
    );
    if (!successor) return undefined;
    const { room } = address;
    return successor.title === otherNotesTitle(successor.room)
      ? { room, title: otherNotesTitle(room), isSubject: false }
      : { room, title: successor.title, isSubject: successor.isSubject === true };
  };
}
