import type { OfferedModel } from './apis/api';
import { isListedAsNoChat, listedModel, type ModelName } from './model-table';
import type { Price } from './prices';

/** Most servers list all their models alike, so the names have to tell. */
const NO_CHAT =
  /embed|minilm|\bbge\b|rerank|whisper|\btts\b|transcribe|audio|realtime|\blive\b|voxtral|orpheus|lyria|image|dall-e|\b(sora|veo|genie|aqa|ocr)\b|moderation|guard|davinci|babbage|turbo-instruct|computer-use|deep-research|robotics/i;
/** The vendors' small general models. The smallest ones leave out too much of the notes. */
const GOOD_AND_CHEAP = /\b(mini|luna|haiku|flash|small|oss-120b)\b/;
const UNFIT = /\b(lite|nano|preview|exp|omni|search|code|codex|devstral|vision|zai)\b/;
const ROOMY_WINDOW = 100_000;

export interface ModelChoice {
  id: string;
  price?: Price;
  /** A good cheap one to start with. */
  isProposed: boolean;
}

/** The chat models among those that a server offers: the proposed one, then the rest by name. */
export function modelChoices(offered: OfferedModel[], at: Omit<ModelName, 'model'>): ModelChoice[] {
  const models = [...new Map(offered.map((model) => [model.id, model])).values()]
    .filter(
      ({ id, isChat }) =>
        isChat !== false && !NO_CHAT.test(id) && !isListedAsNoChat({ ...at, model: id }),
    )
    .map(({ id, price }) => {
      const listed = listedModel({ ...at, model: id });
      // Azure lists its catalogue, but takes only the names of the user's deployments.
      const isFit =
        at.provider !== 'azure' &&
        listed &&
        !listed.isRetiring &&
        (listed.window ?? 0) >= ROOMY_WINDOW;
      return { id, price: price ?? listed?.price, isFit };
    })
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));

  // Free models come with tight limits. Of equally cheap ones, the last name is the newest.
  const cost = ({ price }: { price?: Price }) => (price ? price.input + price.output : 0);
  const [proposed] = models
    .filter((it) => it.isFit && cost(it) > 0 && GOOD_AND_CHEAP.test(it.id) && !UNFIT.test(it.id))
    .reverse()
    .sort((a, b) => cost(a) - cost(b));
  return models
    .map(({ id, price }) => ({ id, price, isProposed: id === proposed?.id }))
    .sort((a, b) => Number(b.isProposed) - Number(a.isProposed));
}
