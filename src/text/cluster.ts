import { sum } from '../util/lists';

/** A vector with numbered terms, and its place along the direction that was last tried. */
interface Point {
  index: number;
  terms: number[];
  weights: number[];
  place: number;
}

const ROUNDS = 10;
/** The smaller side of a cut has at least this share, which keeps the recursion shallow. */
const SMALLEST_SHARE = 1 / 8;

/**
 * Splits vectors into groups of at most `maxSize` indexes, and at least half that where there are
 * enough. Similar vectors are neighbours, within and between groups.
 *
 * The set is cut in two across the direction in which it varies most, again and again. That needs
 * no random start, and takes n log n time.
 */
export function* clusters(vectors: Map<string, number>[], maxSize: number): Generator<number[]> {
  if (vectors.length === 0) return;
  const { points, direction } = pointsOf(vectors);
  for (const group of divide(points, Math.max(1, Math.floor(maxSize)), direction)) {
    yield [...divide(group, 2, direction)].flat().map((point) => point.index);
  }
}

/** The indexes of all the vectors, similar ones side by side. Each takes only a little work. */
export function* inLikenessOrder(vectors: Map<string, number>[]): Generator<number> {
  const { points, direction } = pointsOf(vectors);
  for (const pair of divide(points, 2, direction)) yield* pair.map((point) => point.index);
}

function pointsOf(vectors: Map<string, number>[]) {
  const numbers = new Map<string, number>();
  const numberOf = (term: string) => numbers.get(term) ?? numbers.set(term, numbers.size).size - 1;
  const points = vectors.map((vector, index): Point => {
    const terms = [...vector.keys()].map(numberOf);
    return { index, terms, weights: [...vector.values()], place: 0 };
  });
  return { points, direction: new Float64Array(numbers.size) };
}

function* divide(
  points: Point[],
  size: number,
  direction: Float64Array,
): Generator<Point[], void, void> {
  if (points.length <= size) return yield points;
  spread(points, direction);
  const sorted = [...points].sort((a, b) => a.place - b.place || a.index - b.index);
  const cut = bestCut(sorted, Math.ceil(Math.max(size / 2, points.length * SMALLEST_SHARE)));
  yield* divide(sorted.slice(0, cut), size, direction);
  yield* divide(sorted.slice(cut), size, direction);
}

/** Sets each point's place along the principal direction, found by power iteration. */
function spread(points: Point[], direction: Float64Array): void {
  // Starting from the present order tends to keep each end facing its neighbouring group.
  points.forEach((point, rank) => (point.place = rank));
  for (let round = 0; round < ROUNDS; round++) {
    centre(points);
    for (const { terms, weights, place } of points) {
      for (let i = 0; i < terms.length; i++) {
        const term = terms[i] ?? 0;
        direction[term] = (direction[term] ?? 0) + place * (weights[i] ?? 0);
      }
    }
    for (const point of points) {
      const { terms, weights } = point;
      let place = 0;
      for (let i = 0; i < terms.length; i++)
        place += (direction[terms[i] ?? 0] ?? 0) * (weights[i] ?? 0);
      point.place = place;
    }
    for (const { terms } of points) for (const term of terms) direction[term] = 0;
  }
  centre(points);
}

function centre(points: Point[]): void {
  const mean = sum(points, ({ place }) => place) / points.length;
  for (const point of points) point.place -= mean;
}

/** The cut that sets the two sides' mean places furthest apart, leaving `least` on each side. */
function bestCut(sorted: Point[], least: number): number {
  let best = { cut: sorted.length >> 1, gain: 0 };
  let total = 0;
  sorted.slice(0, -least).forEach(({ place }, i) => {
    total += place;
    const cut = i + 1;
    const gain = (total * total) / (cut * (sorted.length - cut));
    if (cut >= least && gain > best.gain) best = { cut, gain };
  });
  return best.cut;
}
