import { findLinks, mapLinks } from '../markdown/links';
import { literalRanges } from '../markdown/markdown';
import { mask, maskLiterals, ZERO_WIDTH } from '../markdown/mask';
import type { Vault } from '../sources/vault';
import { type FactSet, factsOf } from '../text/facts/facts';
import { termsOf } from '../text/terms';
import { groupBy, sum } from '../util/lists';
import { unlinkTitles } from '../wiki/links/title-links';
import { attribute, type Attributed } from '../wiki/page/attribution';
import { footnotesInUse } from '../wiki/page/footnotes';
import type { Page } from '../wiki/page/page';
import { blankOut, joinPieces, splitPieces } from '../wiki/page/pieces';
import { matchPieces, type Section } from '../wiki/page/section';
import { fingerprintHash, fingerprintKeys } from '../wiki/page/state';

/** Some of a page's text, in the forms in which passages are looked for. Each is cached. */
export class Excerpt {
  private readonly forms: { facts?: FactSet; bare?: string; terms?: Set<string>; prose?: Excerpt } =
    {};

  constructor(private readonly text: string) {}

  get facts(): FactSet {
    return (this.forms.facts ??= factsOf(withUnwrapped(this.text)));
  }

  /** Of its prose only, since code may have the words of a sentence that is gone. */
  get terms(): Set<string> {
    return (this.forms.terms ??= new Set(termsOf(maskLiterals(this.text))));
  }

  /** The same without its code blocks. */
  get prose(): Excerpt {
    const blocks = () => literalRanges(this.text).filter(({ kind }) => kind === 'code-block');
    return (this.forms.prose ??= new Excerpt(mask(this.text, blocks())));
  }

  /** Whether it contains this text, however it is indented, quoted or escaped. */
  has(text: string): boolean {
    return (this.forms.bare ??= withoutLayout(this.text)).includes(withoutLayout(text));
  }
}

/** A page's actual text. Its state line is not trusted, and only says where to look. */
export class PageText {
  /** The paths of the files that its text and its footnotes in use link to. */
  readonly linked: Set<string>;
  /** What the user wrote, changed or moved. It may stand in for any section's text. */
  readonly userText: Excerpt;
  private readonly pieces: Map<Section, Attributed[]>;
  private readonly hashes: Set<string>;
  private readonly sectionExcerpts: Map<Section, Excerpt>;

  constructor(
    private readonly page: Page,
    private readonly resolve: Vault['resolve'],
  ) {
    const all = attribute(page);
    this.pieces = groupBy(all, (piece) => piece.section);
    this.hashes = new Set(all.map((piece) => piece.hash));
    const userPieces = new Set(
      [...this.pieces].flatMap(([section, pieces]) => {
        const written = new Set(section.fingerprints.map(fingerprintHash));
        return pieces.filter((piece) => !written.has(piece.hash));
      }),
    );
    this.userText = this.excerpt(all, (piece) => userPieces.has(piece));
    this.sectionExcerpts = new Map(
      page.sections.map((s) => [s, new Excerpt(this.normalizeLinks(s.text))]),
    );

    const texts = page.sections.map(({ text }) => text);
    const definitions = footnotesInUse(texts.join('\n'), page.footnotes).values();
    const links = [...texts, ...definitions].flatMap(findLinks);
    this.linked = new Set(links.flatMap(({ target }) => resolve(target, page.path) ?? []));
  }

  /** Whether all of a text stands on the page, however a formatter has laid it out. */
  hasPieces(text: string): boolean {
    // Pieces hash alike whatever they link to.
    const paths = findLinks(text).flatMap(
      ({ target }) => this.resolve(target, this.page.path) ?? [],
    );
    return (
      paths.every((path) => this.linked.has(path)) &&
      splitPieces(text).every(({ hash }) => this.hashes.has(hash))
    );
  }

  /** A text without what a build or Obsidian may do to links: add, shorten, or unembed them. */
  normalizeLinks(text: string): string {
    const labels = this.page.sections.flatMap((section) => section.mentions ?? []);
    return mapLinks(unlinkTitles(text, labels), (link) => {
      const target = this.resolve(link.target, this.page.path)?.replace(/\.md$/i, '');
      return { ...link, embed: false, target: target ?? link.target };
    });
  }

  /**
   * Where a note's passages should be, given the sections that cover them. Once any of the
   * note's own text is `edited`, other notes' text no longer counts for it. `shortened` says that
   * somewhere more of it went than was put in its place, which `replacements` are.
   */
  forNote(key: string, sections: Section[]) {
    const isMissing = (fingerprint: string) =>
      !this.hashes.has(fingerprintHash(fingerprint)) && fingerprintKeys(fingerprint).includes(key);
    const missing = sections.flatMap((section) => section.fingerprints).filter(isMissing);
    const pieces = sections.map((section) => this.pieces.get(section) ?? []);
    const isOwn = ({ keys }: Attributed) => keys.length === 0 || keys.includes(key);
    const excerpts =
      missing.length > 0
        ? pieces.map((each) => this.excerpt(each, isOwn))
        : sections.flatMap((section) => this.sectionExcerpts.get(section) ?? []);
    const matched = missing.length > 0 ? sections.flatMap((section) => matchPieces(section)) : [];
    const edits = [...groupBy(matched, ({ replaces }) => replaces)].filter(([gone]) =>
      gone.some(isMissing),
    );
    const replaced = sum(edits, ([gone, own]) =>
      Math.min(gone.filter(isMissing).length, own.length),
    );
    return {
      excerpts: [...excerpts, this.userText],
      edited: missing.length > 0,
      shortened: missing.length > replaced,
      replacements: edits.flatMap(([, own]) => own.map(({ piece }) => piece.text)),
    };
  }

  private excerpt(pieces: Attributed[], wanted: (piece: Attributed) => boolean): Excerpt {
    const text = joinPieces(pieces.map((piece) => (wanted(piece) ? piece : blankOut(piece))));
    return new Excerpt(this.normalizeLinks(text));
  }
}

/** Adds each wrapped sentence on one line, since a formatter may break a line within a date. */
function withUnwrapped(text: string): string {
  const wrapped = splitPieces(text).filter((piece) => !piece.whole && piece.text.includes('\n'));
  return [text, ...wrapped.map((piece) => piece.text.replace(/\n[ \t>]*/g, ' '))].join('\n\n');
}

/** A page from the first release has styled tags escaped. */
function withoutLayout(text: string): string {
  return text
    .replaceAll('&lt;', '<')
    .replace(/^[ \t>]+/gm, '')
    .replace(/[\s\\]+/g, '')
    .replaceAll(ZERO_WIDTH, '');
}
