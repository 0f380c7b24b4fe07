import { Setting } from 'obsidian';
import { costOfKind, type Kind, type KindOffer, KINDS } from '../../../index';
import type { PluginContext } from '../context';
import { kindBoxes } from '../settings/fields';
import { strings } from '../strings';
import { runAction } from '../ui';

/**
 * Offers the kinds with their counts, and with their cost once the files are measured and a model
 * is chosen. Nothing is saved. Call `close` when the dialog has gone.
 */
export function offerKinds(
  { wiki, preferences }: PluginContext,
  parent: HTMLElement,
  initial: Kind[],
) {
  const [name, description] = strings.settings.fields.read;
  const { infoEl } = new Setting(parent).setName(name).setDesc(description);
  const offer = { ticked: initial, close: () => preferences.offref(listener) };
  const labels = kindBoxes(infoEl, initial, (ticked) => (offer.ticked = ticked));

  let found: KindOffer[] = [];
  const draw = () => {
    for (const each of found) {
      const size = strings.firstRun.kindSize(each, costOfKind(each, preferences.settings));
      labels[KINDS.indexOf(each.kind)]?.setText(`${strings.settings.kinds[each.kind]}: ${size}`);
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
