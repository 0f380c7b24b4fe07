// JSON Canvas 1.0: https://jsoncanvas.org/spec/1.0/
import * as z from 'zod/mini';
import { wikilink } from '../../markdown/links';
import { withoutComments } from '../../markdown/standalone';
import { message } from '../../messages/message';
import { parseJson } from '../../util/json';
import { groupBy } from '../../util/lists';
import { noteName, oneLine, withPlainLineEnds } from '../../util/strings';
import { asMarkdown, CannotExtract, type FilePart } from './part';

const words = z.catch(z.string(), '');
const length = z.catch(z.number(), 0);
const nodeSchema = z.object({
  ...{ id: words, type: words, text: words, label: words, file: words, url: words },
  ...{ x: length, y: length, width: length, height: length },
});
const edgeSchema = z.object({
  fromNode: words,
  toNode: words,
  label: words,
  fromEnd: words,
  toEnd: words,
});
const canvasSchema = z.object({
  nodes: z._default(z.array(nodeSchema), []),
  edges: z._default(z.array(edgeSchema), []),
});
type Node = z.infer<typeof nodeSchema>;
type Edge = z.infer<typeof edgeSchema>;

/** In an edge's statement, a card is named by at most this much of its first line. */
const NAME_LENGTH = 120;

/** Its text cards from top to bottom, under the names of their groups, and then its labelled edges. */
export function extractCanvas(json: string): FilePart[] {
  const canvas = canvasSchema.safeParse(json.trim() === '' ? {} : parseJson(json)).data;
  if (!canvas) throw new CannotExtract(message('canvas-damaged'));
  const nodes = canvas.nodes.sort((a, b) => a.y - b.y || a.x - b.x);
  const groups = nodes
    .filter(({ type, label }) => type === 'group' && label.trim() !== '')
    .sort((a, b) => b.width * b.height - a.width * a.height);
  const partIn = (within: Node[], markdown: string): FilePart => ({
    markdown,
    headings: groups
      .filter((group) => within.every((node) => holds(group, node)))
      .map(({ label }) => asMarkdown(oneLine(label))),
  });

  const cards = nodes
    .filter(({ type }) => type === 'text')
    .map((card) => partIn([card], withPlainLineEnds(card.text)));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const statements = canvas.edges.flatMap((edge) => {
    const [from, to] = [byId.get(edge.fromNode), byId.get(edge.toNode)];
    return from && to && edge.label.trim() ? partIn([from, to], statementOf(from, edge, to)) : [];
  });
  return [
    ...groupBy([...cards, ...statements], ({ headings }) => headings.join('\n')).values(),
  ].flat();
}

function holds(group: Node, node: Node): boolean {
  const [x, y] = [node.x + node.width / 2, node.y + node.height / 2];
  const isInside =
    x >= group.x && x <= group.x + group.width && y >= group.y && y <= group.y + group.height;
  return isInside && group !== node && node.width * node.height <= group.width * group.height;
}

/** By default an edge has one arrow, at its end. */
function statementOf(from: Node, { label, fromEnd, toEnd }: Edge, to: Node): string {
  const [points, pointsBack] = [toEnd !== 'none', fromEnd === 'arrow'];
  const ends = pointsBack && !points ? [to, from] : [from, to];
  const arrow = points === pointsBack ? ' — ' : ' → ';
  return ends.map(nameOf).join(`${arrow}${asMarkdown(oneLine(label))}${arrow}`);
}

function nameOf({ type, text, label, file, url }: Node): string {
  if (type === 'file') return wikilink(file, { label: noteName(file) });
  if (type === 'link') return url;
  const shown = type === 'text' ? withoutComments(withPlainLineEnds(text)) : label;
  const line = shown
    .trim()
    .split('\n', 1)
    .join()
    .replace(/^(?:#+|[-*+>])\s+/, '');
  if (line.length <= NAME_LENGTH) return line;
  return `${line.slice(0, NAME_LENGTH).replace(/\s\S*$|[\uD800-\uDBFF]$/, '')}…`;
}
