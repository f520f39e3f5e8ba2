import { resolve } from "node:path";
import { redact } from "../../secrets/redact.ts";
import type { Reader, Reading, Sink, TranscriptFile } from "../../trail/client.ts";
import type { Card, Tokens } from "../../trail/facts.ts";
import { numberOf, readRecord, textOf } from "../../trail/files.ts";
import { clip, titleOf } from "../../trail/text.ts";
import { type Block, blocksOf, editedPath, parseRow, type Row, textsOf, typedText } from "./rows.ts";
import { shellEdits, tookEffect } from "./shell-edits.ts";
import { tasksAfter } from "./tasks.ts";

const RECENT_PROMPTS = 12;
const MAX_RESTARTS = 200;
const USAGE = {
  input: "input_tokens",
  output: "output_tokens",
  cacheRead: "cache_read_input_tokens",
  cacheWrite: "cache_creation_input_tokens",
} as const;

interface ReaderState extends Reading {
  titles: { custom?: string; generated?: string; prompt?: string };
  /** A reply of several blocks takes several rows, and each repeats the usage. */
  lastMessage?: { id?: string; usage: Tokens };
  /** Edits whose result has not come yet. */
  openCalls: { call?: string; paths: string[] }[];
  exited?: boolean;
}

const noTokens = (): Tokens => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

function blank(card: Partial<Card> = {}, titles: ReaderState["titles"] = {}): ReaderState {
  const story = { prompts: [], tasks: [], restarts: [] };
  return { card: { ...card, tokens: noTokens() }, story, titles, openCalls: [] };
}

/** Folds the rows of one transcript into its card and story. */
export class TranscriptReader implements Reader {
  reading: ReaderState;

  constructor(private readonly file: TranscriptFile, private readonly sink: Sink, earlier?: Reading) {
    this.reading = earlier as ReaderState ?? blank();
    if (!file.agent) return;
    const meta = readRecord(file.path.replace(/\.jsonl$/, ".meta.json"));
    const [parent, type, description] = [meta.parentAgentId, meta.agentType, meta.description].map(textOf);
    this.reading.card.spawn = { parent, type, description: description && titleOf(redact(description)) };
  }

  line(bytes: Uint8Array): void {
    const row = parseRow(bytes, this.reading.openCalls.length > 0);
    if (!row) return;
    if (row.type === "user" || row.type === "assistant" || row.type === "system" || row.type === "attachment") {
      this.turnRow(row);
    } else this.sessionRow(row);
    const { card, titles } = this.reading;
    card.title = titles.custom ?? titles.generated ?? titles.prompt;
  }

  private sessionRow(row: Row): void {
    const { card, titles } = this.reading;
    const title = (value: unknown) => textOf(value) && titleOf(redact(value as string));
    if (row.type === "custom-title") titles.custom = title(row.customTitle);
    else if (row.type === "ai-title") titles.generated = title(row.aiTitle);
    else if (row.type === "summary") titles.generated ??= title(row.summary);
    else if (row.type === "pr-link" && Number.isInteger(row.prNumber)) {
      const number = row.prNumber as number, url = textOf(row.prUrl) && redact(row.prUrl as string);
      const others = card.pullRequests?.filter((known) => known.number !== number) ?? [];
      card.pullRequests = [...others.slice(-19), { number, url }];
    } else if (row.type === "cost-state") {
      this.reading.exited = true;
      card.exitedAt = numberOf(row.startTime) + numberOf(row.totalDuration);
    }
  }

  private turnRow(row: Row): void {
    this.reading.card.root ??= textOf(row.uuid);
    if (this.isCopy(row)) return;
    const { card } = this.reading, at = Date.parse(textOf(row.timestamp) ?? "") || card.lastAt;
    if (row.subtype === "compact_boundary") this.restart("compact", at ?? 0);
    if (row.type === "attachment" && row.attachment?.type === "queued_command") {
      this.prompt(row.attachment.prompt, at ?? 0);
    }
    if (row.type !== "user" && row.type !== "assistant") return;

    if (this.reading.exited && card.lastAt) this.restart("resume", at ?? 0);
    this.reading.exited = false;
    card.startedAt ??= at;
    card.lastAt = at && Math.max(at, card.lastAt ?? 0);
    card.process = textOf(row.session_id) ?? card.process;
    const cwd = textOf(row.cwd), branch = textOf(row.gitBranch);
    if (cwd?.startsWith("/")) card.cwd ??= cwd, this.reading.lastCwd = cwd;
    if (branch && branch !== "HEAD" && branch !== card.branch) card.branch = redact(branch);
    if (row.type === "user") this.userRow(row, at ?? 0);
    else this.assistantRow(row, at ?? 0);
  }

  /** A fork begins with its parent's rows. After `--fork-session` only the replies among them are marked. */
  private isCopy(row: Row): boolean {
    const { card, titles, lastMessage } = this.reading;
    const branched = textOf(row.forkedFrom?.sessionId), parent = branched ?? textOf(row.requestSessionId);
    if (!parent || parent === this.file.session || lastMessage || this.file.agent) return false;
    const fork = { parent, how: `rows copied by ${branched ? "/branch" : "--fork-session"}` };
    this.reading = blank({ root: card.root, fork }, { ...titles, prompt: undefined });
    this.sink.discard();
    return true;
  }

  private restart(kind: "resume" | "compact", at: number): void {
    const { story } = this.reading;
    story.restarts = [...story.restarts.slice(1 - MAX_RESTARTS), { kind, at }];
  }

  private userRow(row: Row, at: number): void {
    const state = this.reading, blocks = blocksOf(row.message?.content);
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const result of results) {
      const open = state.openCalls.findIndex(({ call }) => call === result.tool_use_id);
      const [edit] = open < 0 ? [] : state.openCalls.splice(open, 1);
      if (edit && !tookEffect(result)) edit.paths.forEach((path) => this.sink.retract(path));
    }
    if (row.isCompactSummary) state.story.summary = clip(redact(textsOf(blocks).join("\n")), 3000);
    else if (results.length === 0 && !row.isMeta) {
      state.openCalls = [];
      state.card.turnOpen = this.prompt(blocks, at);
    }
  }

  /** Returns whether the content asks the model for something. */
  private prompt(content: unknown, at: number): boolean {
    const { card, story, titles } = this.reading;
    const text = redact(textsOf(blocksOf(content)).map(typedText).filter(Boolean).join("\n"));
    if (/^\/clear\b/.test(text) && !story.goal) card.clearedAt = at;
    if (!text || /^\/[\w:-]+$/.test(text)) return false;
    this.sink.passage({ role: this.file.agent ? "subagent" : "prompt", at, text });
    // These set the client up, and say nothing about the work.
    if (/^\/(clear|model|effort|rename|config|compact|resume|plugin|mcp|add-dir)\s/.test(text)) return false;
    titles.prompt ??= titleOf(text);
    if (this.file.agent) return true;
    story.goal ??= clip(text, 1000);
    story.prompts = [...story.prompts.slice(1 - RECENT_PROMPTS), clip(text, 300)];
    return true;
  }

  private assistantRow(row: Row, at: number): void {
    const { card, story } = this.reading, blocks = blocksOf(row.message?.content);
    const text = redact(textsOf(blocks).join("\n"));
    card.turnOpen = row.message?.stop_reason === "tool_use" || blocks.some(({ type }) => type === "tool_use");
    if (row.isApiErrorMessage && (row.error === "rate_limit" || /usage limit|hit your .{0,20}limit/i.test(text))) {
      const resetsAt = numberOf(row.quotaLimits?.resetsAt) * 1000 || undefined;
      card.limit = { at, message: titleOf(text), resetsAt, recovered: false };
    }
    // The client writes its own notices as replies.
    if (row.isApiErrorMessage || row.message?.model === "<synthetic>") return;
    if (card.limit) card.limit.recovered = true;
    card.model = textOf(row.message?.model) ?? card.model;
    this.countTokens(row);
    if (text) this.sink.passage({ role: this.file.agent ? "subagent" : "reply", at, text });
    if (text && !this.file.agent) story.lastReply = clip(text, 600);
    for (const block of blocks) {
      if (block.type !== "tool_use" || !block.input) continue;
      this.noteEdits(block, at);
      const plan = textOf(block.input.plan);
      if (block.name === "ExitPlanMode" && plan) story.plan = clip(redact(plan), 3000);
      story.tasks = tasksAfter(story.tasks, block);
    }
  }

  private noteEdits(block: Block, at: number): void {
    const { lastCwd, openCalls } = this.reading, edited = editedPath(block.name, block.input);
    const paths = (edited ? [resolve(lastCwd ?? "/", edited)] : shellEdits(block, lastCwd)).map(redact);
    for (const path of paths) this.sink.edit(path, at);
    if (paths.length > 0) this.reading.openCalls = [...openCalls.slice(-99), { call: textOf(block.id), paths }];
  }

  private countTokens({ message }: Row): void {
    const { card, lastMessage } = this.reading, id = textOf(message?.id), usage = noTokens();
    const counted = id && id === lastMessage?.id ? lastMessage.usage : noTokens();
    for (const kind of Object.keys(USAGE) as (keyof Tokens)[]) {
      usage[kind] = numberOf(message?.usage?.[USAGE[kind]]);
      card.tokens[kind] += usage[kind] - counted[kind];
    }
    this.reading.lastMessage = { id, usage };
  }
}
