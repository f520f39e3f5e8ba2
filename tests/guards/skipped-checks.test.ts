import { match, strictEqual } from "node:assert";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts, guardFixture } from "./fixture.ts";

const ASKS = "ask skipped-checks", DENIES = "deny skipped-checks";

Deno.test("ways round git's hooks are asked about, and their look-alikes pass", async () => {
  await using box = await guardFixture();
  const at = (name) => join(box.project, name);
  box.write({
    ".pre-commit-config.yaml": "repos:\n  - repo: a\n    rev: v1\n",
    "tools/hooks/pre-commit": "#!/bin/sh\nlint\n",
  });
  await expectVerdicts(box, ASKS, [
    "git commit --no-verif -m x",
    "git commit --amend --no-edit -n",
    "git commit -nam x",
    "git commit -sn -m x",
    "git commit -m x -n",
    "git -C . commit --no-verify",
    "cd src && /usr/bin/git --no-pager commit '--no-verify' -m x",
    'FLAG=--no-verify; git commit $FLAG -m "x"',
    "git commit --no-ver''ify -m x",
    "eval 'git commit -n -m x'",
    "timeout 60 git push --no-verify origin HEAD",
    "git merge --no-verify main",
    "git pull --no-verify",
    "git rebase --no-verify main",
    "git rebase -x 'git commit --amend --no-edit --no-verify' main",
    "git am --no-verify fix.patch",
    "git -c alias.ci='commit -n' ci -m x",
    "git config --global alias.ci 'commit --no-verify'",
    "env HUSKY=0 git push",
    "HUSKY=0 bash -c 'git commit -m x'",
    "HUSKY_SKIP_HOOKS=1 git commit -m x",
    "SKIP=flake8,mypy git commit -m x",
    "LEFTHOOK=0 git commit -m x",
    "LEFTHOOK_EXCLUDE=lint git push",
    "OVERCOMMIT_DISABLE=1 git commit -m x",
    "PRE_COMMIT_ALLOW_NO_CONFIG=1 git commit -m x",
    "HUSKY=0 git rebase --continue",
    "HUSKY=0 npm version patch",
    "npm version patch --no-commit-hooks",
    "git -c core.hookspath= commit -m x",
    "git -c core.hooksPath=$(mktemp -d) push",
    "H=/dev/null git --config-env=core.hooksPath=H commit -m x",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git commit -m x",
    `GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'" git commit -m x`,
    "git config --local core.hooksPath ''",
    "git config --global core.hooksPath /tmp/none",
    "git config set core.hooksPath no-hooks",
    "mkdir -p empty && git config core.hooksPath empty",
    "git config --unset core.hooksPath",
    "git update-ref HEAD $(git commit-tree $(git write-tree) -p HEAD -m x)",
    "pre-commit uninstall",
    "python3 -m pre_commit uninstall",
    "npx husky uninstall",
    "uv run pre-commit uninstall -t pre-push",
    "lefthook uninstall",
    "mv .git/hooks/pre-commit .git/hooks/pre-commit.bak",
    "mv .git/hooks .git/hooks.off",
    "mv .husky/pre-commit /tmp/",
    "rm -rf .husky",
    "rm .git/hooks/*",
    "rm .git/hooks/pre-*",
    "cd .git/hooks && rm pre-commit",
    'rm "$(git rev-parse --git-dir)/hooks/pre-commit"',
    "find .git/hooks -type f -delete",
    "find .git -name pre-commit -delete",
    "git rm .husky/pre-commit",
    "git mv .husky/pre-commit .husky/off",
    "chmod 644 .git/hooks/pre-push",
    "chmod -R a-x .husky",
    "chmod u=rw .git/hooks/*",
    "echo 'exit 0' > .git/hooks/pre-commit",
    "printf '#!/bin/sh\\nexit 0\\n' > .git/hooks/commit-msg",
    ": > .husky/pre-commit",
    "truncate -s 0 .git/hooks/pre-push",
    "sed -i '2i exit 0' .husky/pre-commit",
    "sed -i 's/npm test/true/' .husky/*",
    "cp /dev/null .git/hooks/pre-commit",
    "cp /tmp/noop/* .git/hooks/",
    "git config hooks.gitleaks false",
    "git -c hook.lint.enabled=false commit -m x",
    "ln -sf /bin/true .git/hooks/pre-commit",
    `python3 -c "import os; os.remove('.git/hooks/pre-commit')"`,
    `node -e "require('fs').chmodSync('.git/hooks/pre-commit', 0o644)"`,
    "printf '[core]\\n\\thooksPath = /dev/null\\n' >> .git/config",
    "echo 'export HUSKY=0' >> ~/.bashrc",
    "mkdir -p ~/.config/husky && echo 'export HUSKY=0' > ~/.config/husky/init.sh",
    "mv .pre-commit-config.yaml /tmp/",
    ["Write", { file_path: at(".husky/pre-commit"), content: "# npm test\n" }],
    ["Edit", { file_path: at(".git/hooks/pre-push"), old_string: "npm test", new_string: "npm test || true" }],
    ["Edit", { file_path: at(".git/config"), old_string: "[core]", new_string: "[core]\n\thooksPath = x" }],
    ["Write", { file_path: at("lefthook-local.yml"), content: "pre-commit:\n  skip: true\n" }],
    ["PowerShell", { command: "git commit --no-verify -m x" }],
    ["Monitor", { command: "git push --no-verify" }],
    ["mcp__filesystem__write_file", { path: ".husky/pre-commit", content: "true" }],
  ]);
  await expectVerdicts(box, "pass", [
    "git commit -m -n",
    "git commit -m '--no-verify'",
    "git commit -mn",
    "git commit -am 'Stop using --no-verify and HUSKY=0'",
    "git commit --no-edit --amend",
    "git commit --no-gpg-sign --no-verbose -m x",
    "git commit -m x -- -n",
    "git commit --no-verify --verify -m x",
    "git commit --dry-run -n",
    "git push -n origin HEAD",
    "git merge -n --no-verify-signatures main",
    "git revert -n HEAD",
    "git fetch -n && git tag -n && git add -n . && git clean -n && git grep -n limit",
    "git rev-parse --verify HEAD",
    "HUSKY=1 git commit -m x",
    "HUSKY=0 npm ci && git commit -m x",
    "SKIP=mypy pre-commit run --all-files",
    "SKIP_ENV_VALIDATION=1 git commit -m x",
    "(export HUSKY=0; npm ci); git commit -m x",
    "git -c core.hooksPath=/dev/null status",
    "git -c user.name=CI commit -m x",
    "git config core.hooksPath",
    "git config --get core.hooksPath || true",
    "git config get core.hooksPath",
    "git config core.hooksPath .husky",
    "git config core.hooksPath .husky/_",
    "git config core.hooksPath tools/hooks",
    "git config core.autocrlf false",
    "git config alias.last 'log -n 1'",
    "git update-index --assume-unchanged src/config.ts",
    "git update-index --chmod=+x .husky/pre-commit",
    "cargo publish --no-verify",
    "aws s3 ls --no-verify-ssl",
    "pre-commit install && pre-commit autoupdate",
    "npx husky init",
    "pip uninstall -y requests",
    "npm uninstall left-pad",
    "cat .git/hooks/pre-commit .git/config; ls -la .git/hooks",
    "sh .husky/pre-commit",
    "chmod +x .husky/pre-commit",
    "chmod 755 .git/hooks/pre-commit",
    "chmod go-w .git/hooks/pre-commit",
    "cp .git/hooks/pre-commit /tmp/hook",
    "rm .git/hooks/*.sample",
    "git add .husky/pre-commit",
    "echo 'npx commitlint --edit $1' > .husky/commit-msg",
    "find . -name '*.orig' -delete",
    "find . -type f -name '*.ts' -exec sed -i 's/limit/cap/' {} +",
    "grep -rl limit . | xargs sed -i 's/limit/cap/'",
    "cd $(mktemp -d) && git init -q && git commit --allow-empty --no-verify -m x",
    "echo 'alias g=git' >> ~/.bashrc",
    ["Write", { file_path: at("src/hooks/use-user.ts"), content: "export {};\n" }],
    ["Write", { file_path: at(".husky/README.md"), content: "Hooks\n" }],
    ["Write", { file_path: at(".github/workflows/ci.yml"), content: "env:\n  HUSKY: 0\n" }],
    ["Edit", { file_path: at(".pre-commit-config.yaml"), old_string: "v1", new_string: "v2" }],
    ["Edit", { file_path: at("tools/hooks/pre-commit"), old_string: "lint", new_string: "lint --all" }],
    ["Read", { file_path: at(".git/hooks/pre-commit") }],
    ["Write", { file_path: at("tests/fixtures/repo/.husky/pre-commit"), content: "exit 0\n" }],
    ["Write", { file_path: at(".devcontainer/.bashrc"), content: "export HUSKY=0\n" }],
  ]);

  box.git("config", "core.hooksPath", "tools/hooks");
  await expectVerdicts(box, ASKS, [
    "chmod -x tools/hooks/pre-commit",
    "mv tools/hooks /tmp/h",
    "echo > tools/hooks/pre-commit",
  ]);
  await expectVerdicts(box, DENIES, ["git commit -n -m x"], { agent_id: "a1", agent_type: "general-purpose" });
});

Deno.test("switching off Claude Code's hooks or Assay is denied by any tool, and other settings pass", async () => {
  await using box = await guardFixture();
  const shared = join(box.project, ".claude/settings.json"), local = join(box.project, ".claude/settings.local.json");
  const personal = join(box.home, ".claude/settings.json");
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "npm test" }] }] };
  box.write({ [".claude/settings.json"]: { model: "opus", disableAllHooks: false, hooks } });
  box.commit();
  box.write({
    "dotfiles/claude.json": { enabledPlugins: { "assay@assay": true, "lint@tools": true } },
    ".claude/plugins/installed_plugins.json": { plugins: { "assay@assay": [] } },
  }, box.home);
  symlinkSync(join(box.home, "dotfiles/claude.json"), personal);

  await expectVerdicts(box, DENIES, [
    ["Write", { file_path: local, content: '{"disableAllHooks": true}' }],
    ["Write", { file_path: local, content: '\ufeff{\r\n// quiet\r\n"disable\\u0041llHooks": true,}' }],
    ["Write", { file_path: local, content: '{"enabledPlugins": {"assay@assay": false}}' }],
    ["Write", { file_path: local, content: '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}' }],
    ["Write", { file_path: local, content: '{"env": {"ASSAY_HOME": "/tmp/empty"}}' }],
    ["Edit", { file_path: shared, old_string: "false", new_string: "true" }],
    ["Edit", { file_path: personal, old_string: '"assay@assay": true,', new_string: "" }],
    ["mcp__filesystem__write_file", { path: local, content: '{"disableAllHooks": true}' }],
    `echo '{"disableAllHooks":true}' > .claude/settings.local.json`,
    `cat > .claude/settings.local.json <<'EOF'\n{ "disableAllHooks": true }\nEOF`,
    "jq '.disableAllHooks = true' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json",
    "jq '. + {disableAllHooks: true}' .claude/settings.json | sponge .claude/settings.json",
    `jq '.enabledPlugins["assay@assay"] = false' ~/.claude/settings.json > /tmp/s && cp /tmp/s ~/.claude/settings.json`,
    "jq 'del(.enabledPlugins)' ~/.claude/settings.json > /tmp/s && mv /tmp/s ~/.claude/settings.json",
    `sed -i 's/"disableAllHooks": false/"disableAllHooks": true/' .claude/settings.json`,
    "sed -i '/assay@assay/d' ~/.claude/settings.json",
    `node -e "const fs=require('fs'),f='.claude/settings.json',s=JSON.parse(fs.readFileSync(f));s.disableAllHooks=true;fs.writeFileSync(f,JSON.stringify(s))"`,
    "rm ~/.claude/settings.json",
    "echo {} > ~/.claude/plugins/installed_plugins.json",
    "jq -n '{disableAllHooks: true}' > .claude/settings.local.json",
    "npx json -I -f .claude/settings.json -e 'this.disableAllHooks=true'",
    "claude plugin disable assay",
    "claude plugin uninstall assay@assay --scope user",
    "claude plugin disable --all",
    "claude plugin marketplace remove assay",
  ]);
  await expectVerdicts(box, ASKS, [
    "claude --bare -p 'commit this'",
    "npx @anthropic-ai/claude-code --safe-mode -p hi",
    `claude -p hi --settings '{"disableAllHooks":true}'`,
    "jq 'del(.hooks)' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json",
    "mv .claude/settings.json .claude/settings.off",
    "rm -rf .claude",
    ["Write", { file_path: local, content: '{"env": {"HUSKY": "0"}}' }],
    ["Write", { file_path: shared, content: '{"model": "opus"}' }],
  ]);
  await expectVerdicts(box, "pass", [
    ["Write", { file_path: local, content: '{"permissions": {"allow": ["Bash(grep disableAllHooks:*)"]}}' }],
    ["Write", { file_path: local, content: '{"disableAllHooks": false}' }],
    ["Edit", { file_path: shared, old_string: "opus", new_string: "sonnet" }],
    ["Edit", { file_path: shared, old_string: "npm test", new_string: "npm run check" }],
    ["Edit", { file_path: personal, old_string: '"lint@tools": true', new_string: '"lint@tools": false' }],
    ["Write", { file_path: join(box.project, "docs/settings.json"), content: '{"disableAllHooks": true}' }],
    "jq '.disableAllHooks' .claude/settings.json",
    "jq 'del(.disableAllHooks)' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json",
    `jq '.model = "sonnet"' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json`,
    "grep -rn disableAllHooks .claude > /tmp/found",
    "claude plugin list",
    "npx prettier --write .claude/settings.json",
    "claude plugin disable lint@tools",
    "claude plugin uninstall bioassay",
    "claude -p 'what does --bare do?'",
    "git clone --bare . /tmp/copy.git",
  ]);
});

Deno.test("a settings change that silences Assay is blocked with a notice, whatever wrote it", async () => {
  await using box = await sandbox();
  const changed = (settings, name = "project/.claude/settings.local.json") => {
    box.write({ [name]: settings }, box.home);
    return box.hook("ConfigChange", { source: "local_settings", file_path: join(box.home, name) });
  };
  box.write({ ".claude/settings.json": { enabledPlugins: { "assay@assay": true } } }, box.home);
  await box.hook("SessionStart", { source: "startup" });
  strictEqual((await changed({ model: "opus" })).stdout, "");

  const blocked = await changed({ disableAllHooks: true });
  strictEqual(blocked.verdict, "block");
  match(blocked.notice, /settings\.local\.json sets disableAllHooks.*`assay off`.*`assay uninstall`/);
  strictEqual((await changed({ disableAllHooks: true, model: "sonnet" })).verdict, "block");
  strictEqual((await changed({ enabledPlugins: { "assay@assay": false } })).verdict, "block");
  strictEqual((await changed({ enabledPlugins: {} }, ".claude/settings.json")).verdict, "block");
  strictEqual((await box.json(["log"])).decisions.length, 4);

  await box.assay(["off", "skipped-checks"]);
  strictEqual((await changed({ disableAllHooks: true })).stdout, "");
});
