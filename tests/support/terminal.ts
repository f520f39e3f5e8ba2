// The real client's interactive terminal, in a tmux server of its own.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { clientEnv } from "./client.ts";
import { until, untilGone } from "./daemon.ts";
import { serveModel } from "./model.ts";
import { pinnedTool } from "./tools.ts";

/** Use with `await using`, after the sandbox. Options besides `mode` and `columns` go to `serveModel`. */
export async function terminal(box, { mode = "acceptEdits", columns = 100, ...options } = {}) {
  const claude = await pinnedTool("claude"), model = serveModel(options);
  const env = { ...clientEnv(box, model), LANG: "C.UTF-8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(box.home, "tmux"), "-f", "/dev/null", ...args], { env, encoding: "utf8" });
  const size = ["-x", String(columns), "-y", "200"], flags = ["--plugin-dir", box.plugin, "--permission-mode", mode];
  const pid = Number(tmux("new-session", "-dPF", "#{pane_pid}", ...size, "-c", box.project, claude, ...flags));
  const screen = () => tmux("capture-pane", "-pJ", "-S", "-").replace(/ +$/gm, "").replace(/\n{3,}/g, "\n\n");

  /** Waits for `pattern`, whatever way the lines wrap. Returns the screen with its lines joined. */
  const shows = (pattern) =>
    until(() => {
      model.throwFaults();
      const text = screen().replace(/[\s│]+/g, " ");
      return pattern.test(text) && text;
    }, () =>
      `the terminal shows ${pattern}:\n${screen()}`, 120_000);

  return {
    shows,
    requests: model.requests,
    /** The client ignores keys for a moment after a prompt appears, so this presses until the prompt is gone. */
    approve: (prompt = /Do you want to/) =>
      until(() => !prompt.test(screen()) || void tmux("send-keys", "Enter"), "it takes the yes"),
    async type(prompt, script = []) {
      await shows(/mode on|edits on|for shortcuts/);
      model.follow(script);
      tmux("send-keys", "-l", prompt);
      await until(() => screen().includes(prompt), "the prompt is typed");
      tmux("send-keys", "Enter");
    },
    async [Symbol.asyncDispose]() {
      tmux("kill-server");
      await untilGone(pid);
      await model[Symbol.asyncDispose]();
    },
  };
}
