const SUBJECTS = ['Boiler', 'Orchard', 'Telescope', 'Kayak', 'Violin', 'Beehive'];
const SYLLABLES = ['ba', 'de', 'fi', 'go', 'ku', 'la', 'me', 'ni', 'po', 'ru'];

/** A pronounceable word that stands for a number, since digits would make it a hard fact. */
export function word(n) {
  return `z${[...String(n).padStart(4, '0')].map((digit) => SYLLABLES[digit]).join('')}`;
}

/** A note whose every passage can be recognised on a page by a word of its own. */
export function madeUpNote(n) {
  const subject = SUBJECTS[n % SUBJECTS.length];
  const text = [
    `The ${subject.toLowerCase()} ${word(n * 10)} needs ${100 + n} hours of care.`,
    `Keep the ${word(n * 10 + 1)} dry. Check it with \`probe-${n}\` every week.`,
    `\`\`\`sh\nservice ${word(n * 10 + 2)} --level ${n}\n\`\`\``,
  ];
  return { name: `${subject} ${word(n * 10 + 9)}`, text: `${text.join('\n\n')}\n` };
}

/** A vault with this many notes in each room. */
export function madeUpVault(rooms: Record<string, number>) {
  const files: Record<string, string> = {};
  let n = 0;
  for (const [room, count] of Object.entries(rooms)) {
    for (let i = 0; i < count; i++) {
      const { name, text } = madeUpNote(n++);
      files[`${room && `${room}/`}${name}.md`] = text;
    }
  }
  return files;
}

export function wordsIn(text): string[] {
  return text.match(/\bz(?:[b-r][aeiou]){4,}\b/g) ?? [];
}

/** Letters and digits that look random, and are the same in every run. */
export function madeUpToken(length) {
  const alphabet = 'q7Wm2XcR9vBn4KdT1sLp8GhZ3yFj6AeU5oNi0MtYwCrVbkDSlPgHzJfaEuOIxQ';
  return Array.from({ length }, (_, i) => alphabet[(i * 5 + length) % alphabet.length]).join('');
}
