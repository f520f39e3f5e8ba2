// Which repository a git remote is. No network is used.
import { Refusal } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { gitLine } from "../git/run.ts";
import type { ForgeKind, Repository } from "./forge.ts";

const KINDS: ForgeKind[] = ["github", "gitlab"];
const WITH_SCHEME = /^(https?|git|(?:git\+)?ssh):\/\/(?:[^/]*@)?(\w[\w.-]*)(?::\d+)?\/(.+)$/i;
const SCP_STYLE = /^()(?:[^/:]*@)?(\w[\w.-]*):(?!\/\/)\/?(.+)$/;

/** Undefined for a local path. Credentials in the URL are dropped. */
export function parseRemoteUrl(url: string): { host: string; path: string; ssh: boolean } | undefined {
  const [, scheme, host, rest] = url.match(WITH_SCHEME) ?? url.match(SCP_STYLE) ?? [];
  const path = rest?.replace(/(\.git)?\/*$/, "");
  if (!path || !/^(?!\.+\/)[\w.-]+(\/(?!\.+(\/|$))[\w.-]+)+$/.test(path)) return undefined;
  return { host: host.toLowerCase(), path, ssh: /^$|ssh/i.test(scheme) };
}

/** People with two accounts name a host in ~/.ssh/config. `ssh -G` only prints its settings. */
async function behindAlias(host: string): Promise<string> {
  const { stdout } = await new Deno.Command("/usr/bin/env", {
    args: ["ssh", "-G", host],
    signal: AbortSignal.timeout(5000),
  }).output();
  const real = new TextDecoder().decode(stdout).match(/^hostname (\S+)/m)?.[1] ?? host;
  // A company's host may be reached over ssh by an address that serves no API.
  return real.match(/(?:^|\.)(git(?:hub|lab)\.com)$/)?.[1] ?? (host.includes(".") ? host : real);
}

export async function remoteNames(root: string): Promise<string[]> {
  return (await gitLine(root, ["remote"])).split("\n").filter(Boolean);
}

export async function repositoryOf(root: string, remote: string, purpose: "fetch" | "push"): Promise<Repository> {
  const names = await remoteNames(root), pushes = purpose === "push";
  if (!names.includes(remote)) {
    throw new Refusal(`There is no remote "${oneLine(remote)}". This repository has: ${names.join(", ") || "none"}.`);
  }
  const setting = (key: string) => gitLine(root, ["config", "--get", key], { accept: [1] });
  // `insteadOf` may spell out a shorthand, or may send the forge's own URL to a mirror.
  const urls = [
    await gitLine(root, ["remote", "get-url", ...pushes ? ["--push"] : [], "--", remote]),
    pushes && await setting(`remote.${remote}.pushurl`) || await setting(`remote.${remote}.url`),
  ];
  const named = (await setting("assay.forge")).toLowerCase();
  for (const { path, ssh, host: given } of urls.flatMap((url) => parseRemoteUrl(url) ?? [])) {
    const host = ssh ? await behindAlias(given) : given.replace(/^www\./, "");
    const kind = KINDS.find((kind) => kind === named) ?? KINDS.find((kind) => host.includes(kind));
    if (kind) return { kind, host, path };
  }
  throw new Refusal(
    `The remote ${remote} is not recognisably on GitHub or GitLab. If it is a server of your own, run ` +
      "`git config assay.forge github` (or `gitlab`).",
  );
}

/** The remote that pull requests from `remote` go to: in a fork, the one chosen with `gh repo set-default`, or `upstream`. */
export async function baseRemoteOf(root: string, remote: string): Promise<string> {
  const chosen = await gitLine(root, ["config", "--get-regexp", "^remote\\..*\\.(gh|glab)-resolved", "^base"], {
    accept: [1],
  });
  return chosen.match(/^remote\.(.+)\.\w+-resolved/)?.[1] ??
    ((await remoteNames(root)).includes("upstream") ? "upstream" : remote);
}
