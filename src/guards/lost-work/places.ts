import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { below } from "../effects/paths.ts";
import type { GuardContext } from "../guard.ts";

const SYSTEM_TEMP = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];
const SYSTEM_CACHE = /^\/(dev\/shm|var\/cache|var\/lib\/apt\/lists|(private\/)?var\/folders)(\/|$)/;
const HOME_CACHE = new RegExp(
  "^((\\.cache|Library/Caches)/.|(\\.npm|\\.pnpm-store|\\.node-gyp|\\.ccache|\\.pub-cache|\\.yarn/(berry/)?cache|" +
    "\\.bun/install/cache|\\.gradle/(caches|daemon|wrapper)|\\.m2/repository|\\.ivy2/cache|\\.cargo/(registry|git)|" +
    "go/pkg|\\.nuget/packages|\\.composer/cache|(\\.local/share|Library)/pnpm/store|" +
    "Library/Developer/Xcode/DerivedData)(/|$))",
);
const CLIENT_NOTES = /^(plans|agent-memory|projects\/[^/]+\/memory)(\/|$)/;

/** Tells the project from scratch space and from the rest of the machine. Paths have their symlinks resolved. */
export class Places {
  #roots?: string[];

  constructor(private readonly context: GuardContext) {}

  /** The checkout that the session is in, and the one that it started in. A whole home folder is no project. */
  get roots(): string[] {
    if (this.#roots) return this.#roots;
    const { worktree, projectDir, cwd, home } = this.context, start = projectDir ?? cwd, own = realPath(home);
    const isProject = (root?: string): root is string => !!root && !isWithin(own, root) && !SYSTEM_TEMP.includes(root);
    const started = [findWorktree(start)?.root, realPath(start)].find(isProject);
    return this.#roots = [...new Set([worktree?.root, started].filter(isProject))];
  }

  /** The top of the project that holds `path`. */
  rootOf(path: string): string | undefined {
    const { worktree, home } = this.context;
    if (worktree && isWithin(path, worktree.root) && !isWithin(home, worktree.root)) return worktree.root;
    return this.roots.find((root) => isWithin(path, root));
  }

  /** A repository that holds the whole home folder keeps dotfiles, and says nothing of what else is there. */
  worktreeOf(path: string): Worktree | undefined {
    const worktree = findWorktree(path);
    return worktree && !isWithin(this.context.home, worktree.root) ? worktree : undefined;
  }

  /** Whether `worktree` is another checkout of the project's repository. */
  isSibling(worktree: Worktree | undefined): worktree is Worktree {
    const own = this.context.worktree;
    if (!worktree || !own || realPath(worktree.commonDir) !== realPath(own.commonDir)) return false;
    // A checkout in the temporary folder is disposable, unless the project lives there too.
    return !this.isTemporary(worktree.root) || this.isTemporary(own.root);
  }

  /** `contents` asks about what a folder holds, and not the folder itself. */
  isTemporary(path: string, contents = false): boolean {
    const inside = (root: string) => isWithin(path, root) && (contents || path !== root);
    const { tmpdir } = this.context;
    return SYSTEM_TEMP.some(inside) || !!tmpdir && inside(realPath(tmpdir));
  }

  /** Temporary files, tool caches, and the client's plans and memory. Ask only about paths outside the project. */
  isScratch(path: string, contents = false): boolean {
    if (this.isTemporary(path, contents) || SYSTEM_CACHE.test(path)) return true;
    const under = (folder: string, pattern: RegExp) => isWithin(path, folder) && pattern.test(below(folder, path));
    return under(realPath(this.context.home), HOME_CACHE) ||
      under(realPath(this.context.claudeConfigDir), CLIENT_NOTES);
  }

  /** Whether nobody would miss what `worktree` holds. */
  isThrowaway(worktree: Worktree): boolean {
    return !this.rootOf(worktree.root) && this.isScratch(worktree.root) && !this.isSibling(worktree);
  }

  /** A path as a person would write it. */
  show(path: string): string {
    const root = this.context.worktree?.root ?? this.roots[0], home = realPath(this.context.home);
    if (root && path !== root && isWithin(path, root)) return below(root, path);
    return path !== home && isWithin(path, home) ? `~/${below(home, path)}` : path;
  }
}
