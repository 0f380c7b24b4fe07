import type { App } from 'obsidian';
import { type Decisions, type PageReview, say, shortList } from '../../../index';
import { button, labelOf } from '../ui';
import { showDialog } from './dialog';
import { drawDiff } from './diff';

type Verdict = keyof Decisions;

/** Goes through the pages one by one. What was decided counts however the dialog is closed. */
export async function askForDecisions(
  app: App,
  pages: PageReview[],
  signal: AbortSignal,
): Promise<Required<Decisions>> {
  const verdicts = new Map<PageReview, Verdict>();
  await showDialog(app, say('command-review'), signal, ({ body, buttons, finish }) => {
    let at = 0;
    const heading = body.createDiv({ cls: 'room-wiki-review-heading' });
    const name = heading.createDiv({ attr: { 'aria-live': 'polite' } });
    const steps = heading.createDiv({ cls: 'room-wiki-review-steps' });
    const previous = button(steps, '‹', () => show(at - 1));
    const position = steps.createSpan({ cls: 'room-wiki-muted' });
    const next = button(steps, '›', () => show(at + 1));
    previous.setAttribute('aria-label', say('review-previous'));
    next.setAttribute('aria-label', say('review-next'));
    steps.hidden = pages.length === 1;
    const content = body.createDiv({ cls: 'room-wiki-review' });

    const undecided = () => pages.filter((page) => !verdicts.has(page));
    const decide = (verdict: Verdict, decided = pages.slice(at, at + 1)) => {
      for (const page of decided) verdicts.set(page, verdict);
      show(pages.findIndex((page, i) => i > at && !verdicts.has(page)));
    };
    const acceptRest = button(buttons, '', () => decide('accept', undecided()));
    button(buttons, say('review-reject'), () => decide('reject'));
    button(buttons, say('review-accept'), () => decide('accept'), 'mod-cta');

    function show(index: number): void {
      const page = pages[(at = index)];
      if (!page) return finish();
      const verdict = verdicts.get(page);
      name.empty();
      name.createEl('strong', { text: labelOf(page.path) });
      const state = verdict ? say(`review-decided-${verdict}`) : say(`changes-${page.kind}`);
      name.createSpan({ text: state, cls: 'room-wiki-badge' });
      position.setText(say('review-position', { number: at + 1, count: pages.length }));
      previous.disabled = at === 0;
      acceptRest.setText(
        verdicts.size > 0
          ? say('review-accept-rest')
          : say('review-accept-all', { count: pages.length }),
      );
      acceptRest.hidden = undecided().length < 2;

      content.empty();
      if (page.notes.length > 0) {
        const text = say('review-notes', { paths: shortList(page.notes.map(labelOf)) });
        content.createEl('p', { text, cls: 'room-wiki-muted' });
      }
      drawDiff(content, page.diff);
      content.createEl('p', { text: say('review-hint'), cls: 'room-wiki-muted' });
      body.scrollTop = 0;
    }
    show(0);
  });
  const idsOf = (wanted: Verdict) =>
    [...verdicts].flatMap(([{ id }, verdict]) => (verdict === wanted ? id : []));
  return { accept: idsOf('accept'), reject: idsOf('reject') };
}
