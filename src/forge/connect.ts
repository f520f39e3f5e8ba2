import { type Access, Api } from "./api.ts";
import type { Forge, Repository } from "./forge.ts";
import { github } from "./github/github.ts";
import { gitlab } from "./gitlab/gitlab.ts";

/** Nothing is sent until a method is called. */
export function connectForge(repository: Repository, access: Access): Forge {
  return { github, gitlab }[repository.kind](repository, new Api(repository, access));
}
