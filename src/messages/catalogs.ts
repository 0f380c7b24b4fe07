import { english as en } from './en';
import { de } from './translations/de';
import { es } from './translations/es';
import { fr } from './translations/fr';
import { ja } from './translations/ja';
import { ko } from './translations/ko';
import { zh } from './translations/zh';

/** The texts of each language, by its ISO code. */
export const catalogs = { en, de, es, fr, ja, ko, zh };
