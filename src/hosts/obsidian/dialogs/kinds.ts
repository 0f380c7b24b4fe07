import { Setting } from 'obsidian';
import { costOfKind, dollars, type Kind, type KindOffer, KINDS, say } from '../../../index';
import type { PluginContext } from '../context';
import { kindBoxes } from '../settings/fields';
import { runAction } from '../ui';

const CENT = 0.01;

/**
 * Offers the kinds with their counts, and with their cost once the files are measured and a model
 * is chosen. Nothing is saved. Call `close` when the dialog has gone.
 */
export function offerKinds(
  { wiki, preferences }: PluginContext,
  parent: HTMLElement,
  initial: Kind[],
) {
  const { infoEl } = new Setting(parent).setName(say('field-read')).setDesc(say('help-read'));
  const offer = { ticked: initial, close: () => preferences.offref(listener) };
  const labels = kindBoxes(infoEl, initial, (ticked) => (offer.ticked = ticked));

  let found: KindOffer[] = [];
  const draw = () => {
    for (const each of found) {
      const label = labelFor(each, costOfKind(each, preferences.settings));
      labels[KINDS.indexOf(each.kind)]?.setText(label);
    }
  };
  const listener = preferences.on('change', draw);
  runAction(async () => {
    for (const measure of [false, true]) {
      found = await wiki().offerKinds({ measure });
      draw();
    }
  });
  return offer;
}

function labelFor({ kind: code, count, tokens }: KindOffer, cost: number | undefined): string {
  const kind = say(`kind-${code}`);
  if (count === 0) return say('setup-kind-none', { kind });
  const found = say(code === 'properties' ? 'setup-kind-in-notes' : 'setup-kind-files', {
    kind,
    count,
  });
  if (cost !== undefined)
    return say('setup-kind-cost', { found, cost: dollars(cost && Math.max(cost, CENT)) });
  return tokens === undefined ? found : say('setup-kind-tokens', { found, tokens });
}
