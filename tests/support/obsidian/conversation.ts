import { answer } from '../stand-in/answer';

export const WIDE_TABLE = `The gear ratios of the cassette:

| Cassette | First gear | Second gear | Third gear | Fourth gear | Fifth gear | Remarks |
| --- | --- | --- | --- | --- | --- | --- |
| Touring | 0.94 | 1.13 | 1.36 | 1.62 | 1.89 | Climbs the canal bridge with loaded panniers |
| Commuting | 1.21 | 1.42 | 1.62 | 1.79 | 2.00 | Quiet |
`;

/** Adds to each answer a statement that no note bears out. */
export const withInvention = ({ step, system, user }) =>
  step === 'ask' ? { text: `${answer(system, user)}\n\nIt costs 999 euros. [a1]` } : undefined;
