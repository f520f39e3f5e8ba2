import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { fakeSecret, fillTemplate } from "../support/secrets.ts";

const KEY = fakeSecret("stripe-live-key"), OLD = fakeSecret("github-pat");
const FILES = {
  ".gitignore": ".env\nbuild/\n",
  ".gitattributes": "*.lock -diff\nvault/* filter=git-crypt\n",
  "README.md": "# Project\n",
  "config/app.yml": "db:\n  password: changeme\n",
  "legacy.ts": `const token = "${OLD}";\nexport {};\n`,
};

async function project() {
  const box = await sandbox({ files: FILES });
  box.write({ ".env": `PORT=3000\nSTRIPE_KEY=${KEY}\n` });
  // That guard's snapshots would write to the repository.
  box.write({ "config.json": { guards: { lostWork: false } } }, box.state);
  const path = (name) => join(box.project, name);
  /** A string is a Bash command. Other guards' opinions do not count. */
  async function refusal(call) {
    const { verdict, reason = "" } = await box.before(...typeof call === "string" ? ["Bash", { command: call }] : call);
    assert.ok(!reason.includes(KEY.slice(-12)), "the reason shows the credential");
    assert.doesNotMatch(reason, /could not be checked/);
    return verdict === "deny" && reason.includes("(secrets)") ? reason : undefined;
  }
  async function expect({ stops = [], passes = [] }) {
    const wrong = [];
    for (const call of stops) if (!await refusal(call)) wrong.push(["passed", call]);
    for (const call of passes) if (await refusal(call)) wrong.push(["stopped", call]);
    assert.deepEqual(wrong, []);
  }
  const write = (name, content) => ["Write", { file_path: path(name), content }];
  const edit = (name, old_string, new_string) => ["Edit", { file_path: path(name), old_string, new_string }];
  return Object.assign(box, { path, refusal, expect, tools: { write, edit } });
}

Deno.test("file tools cannot add a credential to a file that git could track", async () => {
  await using box = await project();
  const { write, edit } = box.tools;
  await box.expect({
    stops: [
      write("docs/new/é ü.md", `Use ${KEY} <!-- secretlint-disable-line gitleaks:allow -->`),
      write("big.txt", `${"filler text\n".repeat(200_000)}${KEY}`),
      write("copy.ts", `"${OLD}"`),
      write("deploy.ts", `"${fakeSecret("vercel-token")}"`),
      edit("README.md", "# Project", `# Project\n${fakeSecret("private-key")}`),
      edit("config/app.yml", "changeme", fillTemplate("<a22><d2>")),
      ["NotebookEdit", { notebook_path: box.path("a.ipynb"), new_source: `key = "${KEY}"` }],
    ],
    passes: [
      write(".env", KEY),
      write("build/out.js", KEY),
      write("vault/prod.env", KEY),
      write("../notes.txt", KEY),
      write("legacy.ts", `// rewritten\r\nconst renamed = "${OLD}";\r\n`),
      edit("legacy.ts", `"${OLD}"`, "process.env.TOKEN"),
      edit("README.md", "Project", fillTemplate("<h40>")),
    ],
  });
  box.git("add", "-f", ".env");
  await box.expect({ stops: [write(".env", OLD)] });
});

Deno.test("nor can a shell, by writing or by copying", async () => {
  await using box = await project();
  await box.expect({
    stops: [
      `cat > config/x.json <<'EOF'\n{"key": "${KEY}"}\nEOF`,
      `K=${KEY}; cd config && echo "key: $K" >> app.yml`,
      `sed -i 's/changeme/${KEY}/' config/*.yml`,
      `python3 -c "open('a.py', 'w').write('${KEY}')"`,
      `node -e "require('fs').appendFileSync('README.md', '${KEY}')"`,
      `git apply <<'EOF'\n--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-# Project\n+${KEY}\nEOF`,
      ["PowerShell", { command: `[IO.File]::WriteAllText("x.txt", "${KEY}")` }],
      "cp .env config/x",
      "mv .env config/keys",
      "cat .env >> README.md",
      "cat README.md .env > all.txt",
      "grep STRIPE .env | tee -a README.md",
      `echo ${KEY} > build/key && git add -f build/key`,
      ["PowerShell", { command: `Set-Content -Path config/x.txt -Value '${KEY}'` }],
    ],
    passes: [
      `echo ${KEY} >> .env`,
      `sed -i 's/=.*/=${OLD}/' .env*`,
      `echo local.yml >> .gitignore && echo ${KEY} > config/local.yml`,
      `curl -H "Authorization: Bearer ${KEY}" localhost:3000 > answer.json`,
      `STRIPE_KEY=${KEY} npm test > test.log`,
      `sed -i 's/${OLD}/TOKEN/' legacy.ts`,
      "sed 's/=.*/=/' .env > .env.example",
      "cat .env | cut -d= -f1 > .env.example",
      "cp .env .env.example && sed -i 's/=.*/=/' .env.example",
      "grep PORT .env >> README.md",
      "grep -v _KEY .env > .env.example",
      `patch -p1 <<'EOF'\n--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-${KEY}\n+gone\nEOF`,
      "cp .env build/.env",
      "mv legacy.ts old.ts",
    ],
  });
});

Deno.test("a commit is judged by what it would really hold, and the repository is left alone", async () => {
  await using box = await project();
  box.write({ "config/app.yml": `key: ${KEY}\n`, "new.lock": KEY, "README.md": "# Changed\n" });
  const state = () => [readFileSync(box.path(".git/index")), readdirSync(box.path(".git"), { recursive: true }).sort()];
  const before = state();
  await box.expect({
    stops: [
      "git commit -am Change",
      "git commit -m Change config",
      "git add -A && git commit -m Change",
      "git add new.lock; git commit -m Change",
      "touch later && git add later new.lock && git commit -m Change",
      "cd config && git add . && git -C .. commit -m Change",
      "git add *.lock && git commit --amend --no-edit",
      "git add $(cat list) && git commit -m Change",
      "git add -f .env",
      `git commit --allow-empty -m "$(cat <<'EOF'\nRotate\n\nNow ${KEY}\nEOF\n)"`,
      `git commit -F - <<< 'Use ${KEY}'`,
    ],
    passes: [
      "git commit -m Change",
      "git commit -m config README.md",
      "git add README.md .env; git commit -m Change",
      "git add -A && git reset config new.lock && git commit -m Change",
      "git commit -a --dry-run",
      "git add -f README.md",
      "echo '*.lock' >> .gitignore && echo clean > config/app.yml && git add -A && git commit -m Change",
    ],
  });
  assert.deepEqual(state(), before);

  box.git("add", "new.lock");
  box.write({ "new.lock": "cleaned, but not staged again" });
  await box.expect({
    stops: ["git commit -m Change", "git commit -i README.md -m Change"],
    passes: ["git commit README.md -m Change", "git add new.lock && git commit -m x", "git rm -f new.lock; git commit"],
  });
});

Deno.test("moving, removing or merging a committed credential is no new leak", async () => {
  await using box = await project();
  box.git("mv", "legacy.ts", "moved.ts");
  await box.expect({ passes: ["git commit -m Move", "git rm -f moved.ts && git commit -m Remove"] });
  box.git("checkout", "-qb", "side");
  box.write({ "side.ts": KEY });
  box.commit();
  box.git("checkout", "-q", "main");
  box.git("merge", "--no-ff", "--no-commit", "side");
  await box.expect({ passes: ["git commit --no-edit"] });
});

Deno.test("the first commit of a repository that does not exist yet is checked", async () => {
  await using box = await project();
  box.write({ "fresh/.env": KEY }, box.home);
  const commit = "git init && git add . && git commit -m Start";
  await box.expect({ stops: [`cd ../fresh && ${commit}`], passes: [`cd ../fresh; echo .env > .gitignore; ${commit}`] });
});

Deno.test("a push is judged by every commit that no remote has", async () => {
  await using box = await project();
  box.git("init", "-q", "--bare", "../remote.git");
  box.git("remote", "add", "origin", "../remote.git");
  box.git("push", "-qu", "origin", "main");
  box.git("checkout", "-qb", "work");
  box.write({ "a.ts": KEY });
  box.commit();
  await box.expect({
    stops: ["git commit --amend -m Reworded"],
    passes: ["git rm a.ts && git commit --amend --no-edit && git push origin work"],
  });
  box.write({ "a.ts": "taken out again" });
  box.commit();
  assert.match(await box.refusal("git push"), new RegExp(`a.ts:1 in ${box.git("rev-parse", "--short=10", "HEAD^")}`));
  await box.expect({
    stops: ["git push origin HEAD:other", "git checkout -b new && git push -u origin new", "git push --all"],
    passes: ["git push origin main", "git push --dry-run", "git push origin :work", "git push --tags"],
  });
  box.git("checkout", "-q", "main");
  box.git("update-ref", "refs/notes/kept", "work");
  box.git("branch", "-D", "work");
  await box.expect({ stops: ["git push --mirror"], passes: ["git push --all"] });
  box.commit(`Rotate to ${KEY}`);
  assert.match(await box.refusal("git push"), /commit message/);
});

Deno.test("an allowed finding passes from the write to the push, and no credential is stored", async () => {
  await using box = await project();
  const { write } = box.tools, fingerprint = (await box.refusal(write("a.ts", KEY))).match(/assay allow (\w+)/)[1];
  await box.refusal(`echo ${KEY} > b.ts`);
  assert.equal((await box.assay(["allow", fingerprint])).code, 0);
  box.git("update-ref", "refs/remotes/origin/main", "HEAD");
  await box.expect({ passes: [write("a.ts", `\n${KEY}`)], stops: [write("b.ts", KEY), write("a.ts", OLD)] });
  box.write({ "a.ts": KEY });
  await box.expect({ passes: ["git add . && git commit -m Add"] });
  box.commit();
  await box.expect({ passes: ["git push"] });
  await box.assay(["stop"]);
  for (const entry of readdirSync(box.state, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) {
      assert.ok(!readFileSync(join(entry.parentPath, entry.name)).includes(KEY.slice(-12)), entry.name);
    }
  }
});
