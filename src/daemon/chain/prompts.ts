import type { Payload } from "../../claude/event.ts";

const RELAYED = /^\s*<(task-notification|agent-message)\b/;
const SKILL = /^\s*\/assay:/;
const PROMPTS_KEPT = 5, SESSIONS_KEPT = 20;

/** The client writes these when an agent reports back. They continue the person's turn. */
export const isRelayed = ({ prompt = "" }: Payload): boolean => RELAYED.test(prompt);

/** What a person typed before there was a journal to put it in. It stays in memory unless a chain opens. */
export class Prompts {
  private readonly heard = new Map<string, string[]>();

  /** Keeps the last prompt, or a call of a skill with the answers that followed it. */
  hear(payload: Payload): void {
    const { session_id: session, prompt = "" } = payload;
    if (isRelayed(payload) || !prompt.trim()) return;
    const earlier = this.take(session);
    const follows = SKILL.test(earlier[0] ?? "") && !SKILL.test(prompt) && earlier.length < PROMPTS_KEPT;
    this.heard.set(session, [...follows ? earlier : [], prompt]);
    if (this.heard.size > SESSIONS_KEPT) this.heard.delete(this.heard.keys().next().value!);
  }

  take(session: string): string[] {
    const prompts = this.heard.get(session) ?? [];
    this.heard.delete(session);
    return prompts;
  }
}
