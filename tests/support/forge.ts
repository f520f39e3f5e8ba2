// A stand-in for GitHub or GitLab that the real `gh` and `glab` talk to, with real bare repositories behind it.
// It follows the forges' API docs for the endpoints that Assay uses, and refuses what they refuse.
//
//   await using box = await sandbox();
//   await using forge = serveForge(box, "github");   // adds the remote `origin`, with main pushed
//   box.git("push", "origin", "HEAD:refs/heads/topic");
//   const pull = forge.addPull({ branch: "topic" });
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { githubRoutes } from "./forge-github.ts";
import { gitlabRoutes } from "./forge-gitlab.ts";
import { lacks } from "./tools.ts";

export const FORGES = ["github", "gitlab"];
export const lacksClient = (kind) => lacks(kind === "github" ? "gh" : "glab", "--version");

const TOKEN = "made-up", MAIN = "acme/app";

export function serveForge(box, kind) {
  const host = `${kind}.test`, socket = join(box.home, "forge.sock");
  const forge = {
    host,
    repository: { kind, host, path: MAIN },
    /** The bare folder of each repository, by path. */
    repositories: new Map(),
    pulls: [],
    /** Each as "METHOD /path". */
    requests: [],
    pageSize: 100,
    /** `(commit) => [{name, state, log}]`, where state is pending, held, passed, failed or skipped. */
    ci: () => [],
    /** What a merge needs. On GitHub the first is branch protection's, the rest a ruleset's; on GitLab, any pipeline. */
    required: [],
    /** `("METHOD /path", proceed) => Response | undefined` sees each request first. */
    intercept: () => undefined,
    git: (...args) => box.gitIn(forge.repositories.get(MAIN), ...args),

    /** A bare repository with the project's main, as the project's remote `remote`. */
    addRepository(path, remote) {
      const bare = join(box.home, "forge", `${path}.git`), url = `https://${host}/${path}.git`;
      box.git("init", "-q", "--bare", bare);
      box.git("config", "--global", `url.${bare}.insteadOf`, url);
      box.git("remote", "add", remote, url);
      box.git("push", "-q", remote, "main");
      box.git("remote", "set-head", remote, "main");
      forge.repositories.set(path, bare);
      return bare;
    },

    /** Undefined if there is no such branch. */
    tip: (branch, repository = MAIN) =>
      box.gitIn(forge.repositories.get(repository), "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) ||
      undefined,

    /** A pull request from a pushed branch. Set its `state` to "closed" or "merged", or `conflicts`, at any time. */
    addPull(fields) {
      const pull = {
        number: forge.pulls.length + 1,
        repository: MAIN,
        base: "main",
        title: "A change",
        body: "",
        author: "author",
        state: "open",
        draft: false,
        conflicts: false,
        createdAt: new Date().toISOString(),
        /** `{body, commit, comments: [{path, line, oldLine, body}]}` */
        reviews: [],
        threads: [],
        drafts: [],
        ...fields,
      };
      forge.pulls.push(pull);
      forge.headOf(pull);
      return pull;
    },

    /** `comments` are `{author, body}`. */
    addThread(pull, { body = "Please change this", ...fields } = {}) {
      const id = `T${pull.number}x${pull.threads.length + 1}`, comments = [{ author: "reviewer", body }];
      pull.threads.push({ id, resolved: false, outdated: false, comments, ...fields });
      return pull.threads.at(-1);
    },

    /** An open request follows its branch, and so does its ref in the base's repository. */
    headOf(pull) {
      const tip = pull.state === "open" || !pull.commit ? forge.tip(pull.branch, pull.repository) : pull.commit;
      const ref = `refs/${kind === "github" ? "pull" : "merge-requests"}/${pull.number}/head`;
      if (tip !== pull.commit) forge.git("fetch", "-q", forge.repositories.get(pull.repository), `+${tip}:${ref}`);
      return pull.commit = tip;
    },

    /** The lines of a file that the request's diff shows, each as `{line, oldLine}`. */
    diffLines(pull, path) {
      const diff = forge.git("diff", "-M", `${pull.base}...${forge.headOf(pull)}`, "--", `:(literal)${path}`);
      let oldLine, line;
      return diff.split("\n").flatMap((text) => {
        const hunk = text.match(/^@@ -(\d+)\S* \+(\d+)/);
        if (hunk) [oldLine, line] = [Number(hunk[1]), Number(hunk[2])];
        if (hunk || line === undefined || text[0] === "\\") return [];
        return [{ oldLine: text[0] === "+" ? undefined : oldLine++, line: text[0] === "-" ? undefined : line++ }];
      });
    },

    /** One page of `items`, with the headers that point to the next. */
    page(c, items, wrap = (page) => page) {
      const size = Math.min(forge.pageSize, c.req.query("per_page") ?? 20), page = Number(c.req.query("page") ?? 1);
      const next = new URL(c.req.url), more = page * size < items.length;
      next.searchParams.set("page", page + 1);
      if (more) c.header("Link", `<${next}>; rel="next"`);
      if (kind === "gitlab") c.header("X-Next-Page", more ? `${page + 1}` : "");
      return c.json(wrap(items.slice((page - 1) * size, page * size)));
    },

    /** What each forge answers once its rate limit is used up for `seconds`. */
    rateLimited(seconds) {
      const reset = `${Math.floor(Date.now() / 1000) + seconds}`;
      return kind === "github"
        ? Response.json({ message: "API rate limit exceeded for user ID 1." }, {
          status: 403,
          headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
        })
        : new Response("Retry later\n", { status: 429, headers: { "retry-after": `${seconds}` } });
    },

    /** Writes the program's config. Without a token it is not logged in; any other than the usual one has expired. */
    login(token = TOKEN) {
      const glab = `hosts:\n  ${host}:\n    api_host: 127.0.0.1:${server.addr.port}\n    api_protocol: http\n`;
      box.write({
        "gh/config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n`,
        "gh/hosts.yml": token ? `${host}:\n  user: me\n  oauth_token: ${token}\n` : "",
        "glab-cli/.keep": "",
      }, join(box.home, ".config"));
      writeFileSync(join(box.home, ".config/glab-cli/config.yml"), `${glab}    token: ${token}\n`, { mode: 0o600 });
    },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };

  const app = new Hono().route("/api", (kind === "github" ? githubRoutes : gitlabRoutes)(forge))
    .notFound((c) => c.json({ message: "Not Found" }, 404));
  async function answer(request) {
    const line = `${request.method} ${new URL(request.url).pathname}`, { headers } = request;
    const known = (headers.get("private-token") ?? headers.get("authorization"))?.endsWith(TOKEN);
    const proceed = () => known ? app.fetch(request) : Response.json({ message: "Bad credentials" }, { status: 401 });
    forge.requests.push(line);
    return await forge.intercept(line, proceed) ?? proceed();
  }
  // gh speaks only TLS to a host, but plain HTTP to the socket that its config names.
  const address = kind === "github" ? { path: socket } : { hostname: "127.0.0.1", port: 0 };
  const server = Deno.serve({ ...address, onListen() {} }, answer);
  forge.login();
  forge.addRepository(MAIN, "origin");
  return forge;
}
