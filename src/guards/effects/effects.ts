/** A shell word after expansion. */
export interface Word {
  /** Its value; where a part cannot be known before it runs, that part's source, such as `$PROD_URL`. */
  readonly text: string;
  readonly known: boolean;
  /** Its source, where expansion changed it. */
  readonly written?: string;
  /** Set if it holds wildcards or unknown parts: the word as a glob, with `*` for each unknown part. */
  readonly pattern?: string;
  /** Set if it stands for each name that `find`, `ls` or a git listing prints. */
  readonly selection?: Selection;
  /** Set if it holds the content of a file: `$(cat .env)`. */
  readonly source?: string;
}

/** Some of the paths below a folder. It answers for one path at a time, so no tree is walked. */
export interface Selection {
  readonly folder: string;
  /** How the names begin when they are printed: "./" for `find .`. */
  readonly shownAs: string;
  matches(path: string): boolean;
  /** Something unknown narrows it further, so a match may not be acted on. */
  readonly vague?: boolean;
  /** The git command that prints the names. Only git can tell which of the matches those are. */
  readonly listing?: GitCall;
  /** Whether a line of that listing gets through the `grep` after it. */
  keeps?(line: string): boolean;
}

export const literal = (text: string): Word => ({ text, known: true });
export const unknown = (text: string): Word => ({ text, known: false });
export const textsOf = (words: readonly Word[]): string[] => words.map(({ text }) => text);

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
  /** The program text given to python, node, perl, ruby, php, deno or bun, as an argument or on its input. */
  readonly code?: string;
  /** What has to come out which way for it to run, as far as `&&`, `||` and `if` tell. */
  readonly conditions?: readonly Condition[];
}

export interface Condition {
  readonly on: Invocation;
  readonly succeeds: boolean;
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
  /**
   * `write` creates or replaces, `edit` changes in place, `mode` is chmod and its kin.
   * `create` makes it only if it is missing: mkdir, touch, `cp -n`, `git clone`.
   */
  readonly action: "read" | "write" | "append" | "edit" | "delete" | "mode" | "create";
  /** Absolute, with symlinks resolved as the program would. For a bulk effect, the folder that it ranges over. */
  readonly path: string;
  /** As written, for messages. */
  readonly operand: string;
  /** It ranges over some of the files below `path`: a glob, `find`, `rsync --delete`. */
  readonly bulk?: boolean;
  /** Which files a bulk effect ranges over. `reaches` and `touches` read it. */
  readonly selection?: Selection;
  /** Where it meets a folder, it takes in all that the folder holds. */
  readonly recursive?: boolean;
  /** For the `delete` half of a move: where the content goes. */
  readonly movedTo?: string;
  /** The shell opens the file, before the program starts. */
  readonly redirect?: boolean;
  /** Literal text that may end up in the file. Empty if the file is emptied. */
  readonly added?: string;
  /** Text that an Edit replaces. */
  readonly removed?: string;
  /** The file whose content ends up here: `cp`, `mv`, `cat a > b`. */
  readonly source?: string;
  /** The file that the content is made from, as it is or changed: `sed … a > b`. */
  readonly origin?: string;
  /** Absent for a file tool. */
  readonly invocation?: Invocation;
}

/** What a tool call would do, in order. It is worked out once, and every guard reads it. */
export interface Effects {
  readonly invocations: readonly Invocation[];
  /** The wrappers that were taken off, each with its whole argument list. */
  readonly wrappers?: readonly Invocation[];
  readonly git: readonly GitCall[];
  readonly files: readonly FileEffect[];
  /** Why the command could not be read, if so. */
  readonly unreadable?: string;
}
