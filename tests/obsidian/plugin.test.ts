import { openSource } from '../support/obsidian/jsdom';
import { useStage } from '../support/obsidian/stage';
import { building } from './scenarios/building';
import { languages } from './scenarios/languages';
import { recovering } from './scenarios/recovering';
import { reviewing } from './scenarios/reviewing';
import { settings } from './scenarios/settings';
import { steering } from './scenarios/steering';
import { updating } from './scenarios/updating';
import { using } from './scenarios/using';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

const stage = useStage(openSource);

describe('building', () => building(stage));
describe('using', () => using(stage));
describe('updating', () => updating(stage));
describe('steering', () => steering(stage));
describe('recovering', () => recovering(stage));
describe('reviewing', () => reviewing(stage));
describe('settings', () => settings(stage));
describe('languages', () => languages(stage));
