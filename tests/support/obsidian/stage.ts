import { startStandIn, type StandIn } from '../stand-in/server';
import { readNotes } from './notes';
import { DATA, userOf, type Driver } from './user';

export const NOTES = readNotes();
export const TYRES = 'Cycling/Tyre pressures.md';

/** Gives each test of a suite a window and a stand-in model, and fails it on an uncaught error. */
export function useStage<D extends Driver>(open: () => Promise<D>) {
  const stage = {
    driver: undefined as unknown as D,
    model: undefined as unknown as StandIn,

    /** Starts Obsidian on the example vault. Settings of `null` mean that none were ever saved. */
    async launch(settings: object | null = {}, files = {}) {
      const saved = {
        provider: 'custom',
        baseUrl: stage.model.url,
        model: 'stand-in',
        ...settings,
      };
      const data = settings && { [DATA]: JSON.stringify(saved) };
      await stage.driver.call('write', { ...NOTES, ...data, ...files });
      await stage.driver.call('enable');
      return userOf(stage.driver);
    },

    /** The same, with every room of the example agreed to. */
    launchAgreed(settings = {}, files = {}) {
      const folders = [...new Set(Object.keys(NOTES).map((path) => path.split('/')[0]))];
      const agreedRooms = { [new URL(stage.model.url).host]: { folders, except: [] } };
      return stage.launch({ agreedRooms, ...settings }, files);
    },

    /** The same, with a wiki built and no preview in the way. */
    async launchBuilt(settings = {}) {
      const user = await stage.launchAgreed({ previewAbove: 1000, ...settings });
      await user.command('Build wiki');
      await user.finished();
      await user.call('closeNote');
      stage.model.calls.length = 0;
      return user;
    },
  };

  beforeEach(async () => {
    stage.driver = await open();
    stage.model = await startStandIn();
  });
  afterEach(async () => {
    const errors = [...stage.driver.errors];
    await stage.driver.close();
    await stage.model.close();
    expect(errors).toEqual([]);
  });
  return stage;
}

export type Stage = ReturnType<typeof useStage>;
