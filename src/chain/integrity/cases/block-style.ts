// Tests, classes and helpers that are declared as functions or blocks.
import type { Language } from "../source/language.ts";
import { type Block, blocksAround, headerOf, scanTo, type Source } from "../source/source.ts";
import { type Declaration, skip } from "./declaration.ts";

type Reading = Pick<Declaration, "role" | "name" | "marks">;
type Reader = (header: string, block: Block, source: Source) => Reading | undefined;

const python: Reader = (header, block, source) => {
  const [, keyword, name, rest] = header.match(/^\s*(?:async\s+)?(def|class)\s+([^\s(:[]+)([^]*)/m) ?? [];
  if (!name) return undefined;
  if (keyword === "def") {
    if (/autouse\s*=\s*True/.test(header) || /^(async)?set_?up/i.test(name)) return { role: "hook", name };
    const isNested = block.parent && /^\s*(async\s+)?def\s/m.test(headerOf(source, block.parent));
    return { role: name.startsWith("test") && !isNested && !/@.*fixture/.test(header) ? "test" : "helper", name };
  }
  const body = source.bare.slice(block.open, block.end), hasBase = /\(\s*(?!object\b)\w/.test(rest);
  const isPlainTestClass = name.startsWith("Test") && !/\bdef __init__|\bself\.assert[A-Z]/.test(body);
  const isCollected = hasBase || isPlainTestClass || !/\bdef test/.test(body) ||
    new RegExp(`^\\s*class .*[(, ]${name.replace(/\W/g, ".")}\\s*[,)]`, "m").test(source.bare);
  return { role: "suite", name, marks: isCollected ? [] : [skip("its class is not collected")] };
};

const go: Reader = (header, block, { text }) => {
  const name = block.parent ? undefined : header.match(/^\s*func\s*(?:\([^)]*\)\s*)?([^\s([]+)/m)?.[1];
  if (!name) return undefined;
  if (/^(Setup(Test|Suite)|init)$/.test(name)) return { role: "hook", name };
  // Go only compiles such an example. The condition lets a new one pass.
  const isNotRun = name.startsWith("Example") &&
    !/\/[/*]\s*(unordered )?output:/i.test(text.slice(block.open, block.end));
  const marks = isNotRun ? [skip("no Output comment", "no output")] : [];
  return { role: /^(Test|Fuzz|Example)(?![a-z]|Main$)/.test(name) ? "test" : "helper", name, marks };
};

const rust: Reader = (header, block, source) => {
  const [, keyword, name] = header.match(/\b(fn|mod|macro_rules!)\s+(\S[^\s(<]*)/) ?? [];
  if (!name) return undefined;
  if (keyword === "mod") return { role: "suite", name };
  const isTest = /#\[\s*(\w+::)*(test|rstest|test_case|quickcheck|\w+_test)\b/.test(header);
  const modules = [block, ...blocksAround(source, block.open)].map((outer) => headerOf(source, outer));
  const isForTests = modules.some((header) => /cfg\(.*\btest\b/.test(header)) || !source.bare.includes("cfg(test)");
  return { role: isTest ? "test" : isForTests ? "helper" : "product", name };
};

const jvm: Reader = (_, block, source) => {
  // Braces in an annotation's arguments sit inside brackets, so the header still starts before them.
  const header = source.bare.slice(block.start, block.open);
  const plain = header.replace(
    /@[\w.]+(\s*\((?:[^()]|\([^()]*\))*\))?/g,
    (annotation) => " ".repeat(annotation.length),
  );
  const type = plain.match(/(?<![.:])\b(?:class|interface|object)\s+(\w+)[^]*$/);
  if (type) {
    const isInner = block.parent && !/@Nested|\bstatic\b|\bcompanion\b/.test(header);
    return { role: "suite", name: type[1], marks: isInner ? [skip("its class is not @Nested")] : [] };
  }
  const method = plain.match(/\bfun\s+(?:<[^>]*>\s*)?("\s*"|\w+)\s*\(/d) ??
    plain.match(/(?<!\bnew|\belse|-)[\w>\]]\s+("\s*"|\w+)\s*\([^()]*\)\s*(?:throws[\w\s.,]+)?$/d);
  if (!method || /^(if|for|while|catch|switch|when)$/.test(method[1])) return undefined;
  const [from, to] = method.indices![1]!,
    name = source.code.slice(block.start + from, block.start + to).replace(/[`"]/g, "");
  if (/@Before/.test(header) || name === "setUp") return { role: "hook", name };
  const isAnnotated = /@([\w.]*\.)?(\w*Test|TestFactory|TestTemplate|Property|Theory)\b/.test(header);
  const isOldStyle = /^test/.test(name) &&
    /\bextends\s+TestCase\b/.test(block.parent ? headerOf(source, block.parent) : "");
  const isRunnable = !/\b(private|static)\b/.test(plain.slice(plain.lastIndexOf("\n", from) + 1));
  return {
    role: (isAnnotated || isOldStyle || method[1][0] === '"' && /\bdef\b/.test(plain)) && isRunnable
      ? "test"
      : "helper",
    name,
  };
};

const shell: Reader = (_, block, { code }) => {
  const line = code.slice(code.lastIndexOf("\n", block.open) + 1, block.open);
  const title = line.match(/^\s*@test\s+["']?(.*?)["']?\s*$/)?.[1];
  if (title) return { role: "test", name: title };
  const name = line.match(/^\s*(?:function\s+([\w:-]+)(?:\s*\(\))?|([\w:-]+)\s*\(\))\s*$/)?.slice(1).find(Boolean);
  return name ? { role: /^set_?up/i.test(name) ? "hook" : "helper", name } : undefined;
};

const javascript: Reader = (header) => {
  const name = header.slice(-500).match(/\bfunction\s*\*?\s*([\w$]+)\s*(<[^(]*>)?\([^]*\)\s*(:[^;\n]*)?$/)?.[1];
  return name ? { role: "helper", name } : undefined;
};

const READERS: Record<Language, Reader> = { python, go, rust, jvm, shell, javascript };

/** Where the declaration itself begins, in languages whose statements need no terminator. */
const OWN_START: Partial<Record<Language, RegExp>> = {
  javascript: /\bfunction\b/g,
  shell: /^.*$(?![^])/gm,
};

export function declaredByBlocks(source: Source): Declaration[] {
  return source.blocks.flatMap((block) => {
    const header = source.bare.slice(block.start, block.open), ownStart = OWN_START[source.language];
    const offset = ownStart && [...header.matchAll(ownStart)].at(-1)?.index || 0;
    const reading = READERS[source.language](header.slice(offset).trim(), block, source);
    return reading ? [{ ...reading, start: block.start + offset, body: block.open, end: block.end }] : [];
  });
}

const VALUE: Partial<Record<Language, RegExp>> = {
  javascript: /\b(?:const|let|var)\s+([\w$]+)\s*(?::[^=\n]+)?=\s*/g,
  python: /^(?!pytestmark\b|__test__\b)(\w+)\s*(?::[^=\n]+)?=\s*/gm,
  go: /^var\s+(\w+)\s*=\s*/gm,
};

/** Tables of cases, skip decorators kept in a variable, and arrow functions. */
export function declaredByAssignment(source: Source): Declaration[] {
  const pattern = VALUE[source.language];
  return [...pattern ? source.bare.matchAll(pattern) : []].map(({ 0: head, 1: name, index: start }) => {
    const body = start + head.length;
    let end = scanTo(source, body, ";\n)]}");
    const continues = () =>
      /(=>|[?:|&])\s*$/.test(source.bare.slice(end - 3, end)) || /^\n\s*[?:.]/.test(source.bare.slice(end, end + 99));
    while (source.language === "javascript" && source.bare[end] === "\n" && continues()) {
      end = scanTo(source, end + 1, ";\n)]}");
    }
    const isFunction = /^(async\b|function\b|func\b|lambda\b|(\([^]*?\)|[\w$]+)\s*(:[^=]*)?=>)/.test(
      source.bare.slice(body, Math.min(end, body + 500)),
    );
    return { role: isFunction ? "helper" : "value", name, start, body, end };
  });
}
