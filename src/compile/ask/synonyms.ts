import { termsOf } from '../../notes/terms';

/** People seldom ask in the words that they wrote. Each group holds English words for one idea. */
const GROUPS = `
  delete remove drop erase discard wipe clear purge rid
  create make generate build produce construct
  add insert append attach include
  change modify edit alter update adjust amend
  show display print view see list output inspect
  find search locate lookup grep
  check test verify validate confirm determine
  start begin launch initialize open
  stop end quit exit kill terminate cancel abort close
  run execute invoke call trigger
  undo revert restore reset rollback recover
  copy duplicate clone repeat
  move relocate shift
  switch swap toggle jump
  join combine merge concatenate
  split divide separate break
  convert turn transform cast
  compute calculate
  compare diff difference
  choose select pick
  ignore skip exclude omit
  prevent avoid block forbid
  allow permit enable
  hide suppress silence disable
  keep preserve retain persist
  save store write
  read load import fetch retrieve
  backup dump export
  replace substitute override overwrite
  sort order rank arrange
  loop iterate enumerate
  wait sleep pause delay
  fix repair solve resolve
  buy purchase
  cost price fee
  count many number total
  size big large length long
  short brief abbreviated small
  fast quick speed performance
  latest last recent newest previous
  first earliest initial oldest
  multiple several few
  every entire whole global
  empty blank null nil missing
  unique distinct
  same equal identical match
  error failure exception bug problem
  folder directory dir
  path location
  root top base
  row record entry
  column field attribute property
  item element member
  text string
  character letter char
  name label title
  option flag argument parameter
  setting configuration config preference
  shortcut alias binding hotkey keybinding
  terminal shell console cli
  database db
  function method
  package library dependency module
  app application program project
  repository repo
  history log
  version release
  time date timestamp
  user role account
  permission privilege access
  documentation docs manual help
  picture image photo
  meeting appointment
  trip journey travel
`;

const ideas = new Map<string, string>();
for (const group of GROUPS.split('\n').map(termsOf)) {
  for (const term of group) ideas.set(term, `~${group[0]}`);
}

/** The terms of a text, each followed by a term that its synonyms share, if it has any. */
export function searchTermsOf(text: string): string[] {
  const terms: string[] = [];
  for (const term of termsOf(text)) {
    const idea = ideas.get(term);
    terms.push(term);
    if (idea) terms.push(idea);
  }
  return terms;
}

/** Whether this is a term that synonyms share, and not a word's own. */
export function isIdea(term: string): boolean {
  return term.startsWith('~');
}
