import type { ClientFiles } from "../trail/client.ts";
import { desktopRecords } from "./desktop.ts";
import { readRegistry } from "./registry.ts";
import { identify, mayHold, resumeCommand, transcriptFolder } from "./transcripts/layout.ts";
import { TranscriptReader } from "./transcripts/reader.ts";

export const CLAUDE_FILES: ClientFiles = {
  transcriptFolder,
  identify,
  mayHold,
  reader: (file, sink, earlier) => new TranscriptReader(file, sink, earlier),
  registry: readRegistry,
  desktopRecords,
  resumeCommand,
};
