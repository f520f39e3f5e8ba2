import type { Card, DesktopRecord, Passage, Registration, Story } from "./facts.ts";

export interface TranscriptFile {
  path: string;
  configDir: string;
  session: string;
  agent?: string;
}

/** Takes what a reader finds. Text arrives redacted. */
export interface Sink {
  passage(passage: Passage): void;
  edit(path: string, at: number): void;
  /** The tool call behind an edit failed. */
  retract(path: string): void;
  /** Everything so far was a copy of another session's history. */
  discard(): void;
}

/** All that is known after some lines of a transcript. It is stored as JSON, so that reading can go on later. */
export interface Reading {
  card: Card;
  story: Story;
  /** Where the session last worked. */
  lastCwd?: string;
}

export interface Reader {
  readonly reading: Reading;
  line(bytes: Uint8Array): void;
}

/** Where the client keeps its sessions, and how to read them. The trail itself knows no format. */
export interface ClientFiles {
  transcriptFolder(configDir: string): string;
  /** `name` is a path below that folder. Undefined if it is no transcript's. */
  identify(name: string): Pick<TranscriptFile, "session" | "agent"> | undefined;
  /** Whether transcripts can lie below `name`. */
  mayHold(name: string): boolean;
  reader(file: TranscriptFile, sink: Sink, earlier?: Reading): Reader;
  registry(configDir: string): Registration[];
  desktopRecords(home: string): Map<string, DesktopRecord>;
  resumeCommand(session: { id: string; configDir: string; folder?: string }, caller: CallerSetup): string;
}

/** The shell in which a printed command will run. */
export interface CallerSetup {
  home: string;
  configDir: string;
}
