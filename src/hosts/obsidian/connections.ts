// Some settings belong to one provider, and prices to one model. Those not in use are put aside.
import * as z from 'zod/mini';
import { endpointOf, type Settings, settingsSchema } from '../../index';

const ofProvider = z.pick(settingsSchema, {
  baseUrl: true,
  model: true,
  contextWindow: true,
  reasoningEffort: true,
  embeddingModel: true,
});
const ofModel = z.pick(settingsSchema, { inputPrice: true, outputPrice: true });

export const asideSchema = z.object({
  byProvider: z.catch(z.record(z.string(), ofProvider), {}),
  byModel: z.catch(z.record(z.string(), ofModel), {}),
});
type Aside = z.infer<typeof asideSchema>;

/** The settings after a change. What it leaves behind is put aside, and what it returns to is back. */
export function switchConnection(before: Settings, change: Partial<Settings>, aside: Aside) {
  const [byProvider, byModel] = [{ ...aside.byProvider }, { ...aside.byModel }];
  let settings = { ...before, ...change };

  if (settings.provider !== before.provider) {
    byProvider[before.provider] = ofProvider.parse(before);
    const own = byProvider[settings.provider] ?? ofProvider.parse({});
    delete byProvider[settings.provider];
    settings = { ...before, contextWindow: undefined, ...own, ...change };
  }
  const [left, entered] = [modelKey(before), modelKey(settings)];
  if (left !== entered) {
    if ((before.inputPrice ?? before.outputPrice) !== undefined)
      byModel[left] = ofModel.parse(before);
    const { inputPrice, outputPrice } = { ...byModel[entered], ...change };
    delete byModel[entered];
    settings = { ...settings, inputPrice, outputPrice };
  }
  return { ...settings, byProvider, byModel };
}

function modelKey(settings: Settings): string {
  return `${settings.provider} ${endpointOf(settings).host} ${settings.model}`;
}
