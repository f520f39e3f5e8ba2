import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, isSeq, visit, YAMLMap } from "yaml";
import { type Fields, isFields } from "./schema.ts";
import { documentOf, pairAt } from "./yaml-reading.ts";

/** A value as it is written: without what is empty or false. Undefined if nothing is left. */
function written(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(written) : undefined;
  if (!isFields(value)) return value ? String(value) : undefined;
  const entries = Object.entries(value).map(([name, field]) => [name, written(field)]).filter(([, field]) => field);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The comments on and in nodes that are about to go. They move to what holds those nodes. */
function commentsOf(...nodes: unknown[]): string | undefined {
  const found: unknown[] = [];
  for (const node of nodes) {
    if (isNode(node)) visit(node, { Node: (_, inner) => void found.push(inner.commentBefore, inner.comment) });
    else if (typeof node === "string") found.push(node);
  }
  return found.filter(Boolean).join("\n") || undefined;
}

/** Changes only what differs, so that every other node keeps its place, its style and its comments. */
function reconcile(document: Document, node: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return node;
  if (isScalar(node) && typeof after !== "object") return Object.assign(node, { value: String(after) });
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
    const spare = before.map((value, index) => ({ value, item: node.items[index] }));
    node.items = after.map((value) => {
      const at = spare.findIndex((old) => isDeepStrictEqual(old.value, value));
      return at >= 0 ? spare.splice(at, 1)[0].item : document.createNode(written(value));
    });
    node.comment = commentsOf(...spare.map(({ item }) => item), node.comment);
    return node;
  }
  const kept = { commentBefore: isMap(node) ? undefined : commentsOf(node) };
  if (!isFields(after) || node && !isMap(node) && !isScalar(node)) {
    return Object.assign(document.createNode(written(after)), kept);
  }
  const map = isMap(node) ? node : Object.assign(new YAMLMap(), kept), old = isFields(before) ? before : {};
  for (const name of new Set([...Object.keys(after), ...Object.keys(old)])) {
    if (isDeepStrictEqual(old[name], after[name])) continue;
    const pair = pairAt(map, name);
    if (written(after[name]) !== undefined) {
      const value = reconcile(document, pair?.value, old[name], after[name]);
      if (pair) pair.value = value;
      else map.add(document.createPair(name, value));
    } else if (pair) {
      map.items.splice(map.items.indexOf(pair), 1);
      map.comment = commentsOf(pair.key, pair.value, map.comment);
    }
  }
  return map;
}

/** `text`, which reads as `before`, changed to read as `after`. */
export function rewriteYaml(text: string, before: Fields, after: Fields): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "", document = documentOf(text.slice(mark.length));
  document.contents = reconcile(document, document.contents, before, after) as Document["contents"];
  const result = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return mark + (text.includes("\r\n") ? result.replaceAll("\n", "\r\n") : result);
}
