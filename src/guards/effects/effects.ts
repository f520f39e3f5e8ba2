/** A shell word after expansion. */
export interface Word {
  /** Its value; where a part cannot be known before it runs, that part's source, such as `$PROD_URL`. */
  readonly text: string;
  readonly known: boolean;
}

/** One program that would run, with wrappers (`sudo`, `env`, `xargs`, `bash -c`, `npx`…) taken off. */
export interface Invocation {
  /** Without its folder: "rm" for `/bin/rm`. */
  readonly program: string;
  /** The command word as written, after expansion. */
  readonly command: Word;
  readonly args: readonly Word[];
  /** Undefined after a `cd` to somewhere unknown. */
  readonly cwd: string | undefined;
  /** Variables that the command line itself sets or exports for this program. */
  readonly env: Readonly<Record<string, Word>>;
  /** Literal text that reaches its input: a heredoc, a here-string, a piped `echo`. */
  readonly stdin?: string;
}

/** A git invocation with its global options read. */
export interface GitCall {
  readonly subcommand: string;
  readonly args: readonly Word[];
  /** After `-C`. */
  readonly cwd: string | undefined;
  /** From `-c key=value`; keys in lower case. */
  readonly config: Readonly<Record<string, string>>;
  readonly invocation: Invocation;
}

export interface FileEffect {
  /** `write` creates or replaces, `edit` changes in place, `mode` is chmod and its kin. */
  readonly action: "read" | "write" | "append" | "edit" | "delete" | "mode";
  /** Absolute, with symlinks resolved as the program would. For a bulk effect, the folder that it ranges over. */
  readonly path: string;
  /** As written, for messages. */
  readonly operand: string;
  /** It ranges over some of the files below `path`: a glob, `find`, `rsync --delete`. */
  readonly bulk?: boolean;
  /** Literal text that may end up in the file. */
  readonly added?: string;
  /** Text that an Edit replaces. */
  readonly removed?: string;
  /** The file whose content ends up here: `cp`, `mv`, `cat a > b`. */
  readonly source?: string;
  /** Absent for a file tool. */
  readonly invocation?: Invocation;
}

/** What a tool call would do, in order. It is worked out once, and every guard reads it. */
export interface Effects {
  readonly invocations: readonly Invocation[];
  readonly git: readonly GitCall[];
  readonly files: readonly FileEffect[];
  /** Why the command could not be read, if so. */
  readonly unreadable?: string;
}
