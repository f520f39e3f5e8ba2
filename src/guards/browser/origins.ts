import { type Effects, type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { ToolCall } from "../guard.ts";

const BROWSER_TOOL = /^mcp__.*(browser|playwright|puppeteer|chrome|firefox|safari|selenium|stagehand|webdriver)/i;
const NAVIGATION_IN_CODE =
  /(?:\.goto|\.open|\.assign|\.replace|location(?:\.href)? ?=)[\s(]{0,40}["'`](https?:[^"'`]+)/g;
const VALUED = "-s --session --browser --profile --config --device --viewport-size --load-storage --save-storage -o";
const MAX_DEPTH = 4;

/** The words after `playwright-cli`, however it is started. */
export function playwrightWords({ program, command, args }: Invocation): string[] | undefined {
  const started = /^playwright(-cli)?$/.test(program) || command.text.startsWith("@playwright/cli");
  if (!started) return undefined;
  const words = textsOf(parseOptions(args, { valued: VALUED }).operands);
  return words[0] === "cli" ? words.slice(1) : words;
}

const addressesInCode = (code: string): string[] => [...code.matchAll(NAVIGATION_IN_CODE)].map(([, url]) => url);

function addressesIn(value: unknown, key = "", depth = 0): string[] {
  if (typeof value === "string") return /^(start_?)?urls?$/i.test(key) ? [value] : addressesInCode(value);
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    addressesIn(inner, Array.isArray(value) ? key : name, depth + 1)
  );
}

/** An address with an unknown host stands for itself, so that it is asked about too. */
function originOf(address: string): string[] {
  if (/^(about:|data:|\/|(back|forward|reload)?$)/.test(address)) return [];
  const scheme = /^[a-z][\w+-]*:\/\//i.test(address) ? "" : /^(localhost|\d|\[)/.test(address) ? "http://" : "https://";
  const url = URL.parse(scheme + address);
  if (!url || url.host.includes("$")) return [address.slice(0, 200)];
  return [`${url.protocol}//${url.host}`];
}

/** Whether a call is worth a closer look, going by its text alone. */
export const mayBrowse = ({ tool, input }: ToolCall): boolean =>
  BROWSER_TOOL.test(tool) || typeof input.command === "string" && input.command.includes("playwright");

/** The origins that a call would send a browser to. */
export function originsOf(call: ToolCall, { invocations }: Effects): string[] {
  const addresses = BROWSER_TOOL.test(call.tool) ? addressesIn(call.input) : invocations.flatMap((invocation) => {
    const [verb, operand = ""] = playwrightWords(invocation) ?? [];
    const opens = /^(open|goto|tab-new|codegen)$/.test(verb) ||
      /^(screenshot|pdf)$/.test(verb) && operand.includes("://");
    return opens ? [operand] : addressesInCode(operand);
  });
  return [...new Set(addresses.flatMap(originOf))];
}
