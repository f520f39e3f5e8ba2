import { match, strictEqual } from "node:assert";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const denying = (kind, ...patterns) =>
  patterns.map((pattern) => ({ [kind]: pattern, verdict: "deny", message: "Use CI." }));

Deno.test("a command rule matches what would run, not text that mentions it", async () => {
  const rules = denying(
    "command",
    "terraform apply",
    "npm publish",
    "git push --tags",
    "kubectl delete * prod*",
    "npx prisma migrate reset",
    "docker rm -f",
    "./scripts/deploy.sh *",
    "sudo *",
  );
  await using box = await sandbox({ files: { ".assay/config.json": { rules } } });
  await expectVerdicts(box, "deny team-rules", [
    "terraform apply",
    "cd infra && TF_LOG=1 /usr/bin/terraform -chdir=aws apply -auto-approve",
    "bash -c 'npm test && npm --tag next publish'",
    "git -C . push origin --tags",
    "kubectl --context a delete pod web --namespace=production",
    "pnpm exec prisma migrate reset --force",
    "docker rm -vf db",
    "scripts/deploy.sh",
    "bash scripts/deploy.sh staging",
    "sudo apt-get install jq",
  ]);
  await expectVerdicts(box, "pass", [
    "terraform plan -out apply",
    "echo terraform apply; grep -r 'terraform apply' docs",
    "git commit -m 'npm publish'",
    "npm run publish",
    "git push origin main",
    "git stash push --tags",
    "kubectl delete pod web -n staging",
    "npx prisma migrate dev",
    "docker rm db",
    "cat scripts/deploy.sh",
    "echo sudo",
  ]);
  match((await box.before("Bash", { command: "npm publish" })).reason, /`npm publish` .* "npm publish": Use CI\./);
});

Deno.test("a path rule covers changes by any tool, and reads only if it says so", async () => {
  const rules = [
    ...denying("path", "db/migrations/**", "*.lock", "/vendor/", "~/.kube"),
    { path: "customers/*.csv", reads: true, verdict: "ask", message: "Real people." },
  ];
  const files = { "db/migrations/1.sql": "", "db/seed.sql": "", "api/uv.lock": "", "customers/all.csv": "" };
  await using box = await sandbox({ files: { ...files, ".assay/config.json": { rules } } });
  const write = (name) => ["Write", { file_path: join(box.project, name), content: "a" }];
  await expectVerdicts(box, "deny team-rules", [
    write("db/migrations/2.sql"),
    write("api/uv.lock"),
    write("vendor/a/.b"),
    "cd db && sed -i s/a/b/ migrations/*.sql",
    "find . -name '*.sql' -delete",
    "rm -r db",
    "git mv db/migrations/1.sql old.sql",
    "rm api/*",
    "echo a >> ~/.kube/config",
    "cat customers/all.csv > api/uv.lock",
  ]);
  await expectVerdicts(box, "ask team-rules", [
    ["Read", { file_path: join(box.project, "customers/all.csv") }],
    "head customers/*",
  ]);
  await expectVerdicts(box, "pass", [
    write("db/seed.sql"),
    write("src/vendor/a.ts"),
    "cat db/migrations/1.sql",
    "rm db/*.sql",
    "grep -r name .",
    "echo a > /tmp/a.lock",
  ]);
});

Deno.test("a project's rules add to the person's own, with no need of trust", async () => {
  await using box = await sandbox({ files: { ".assay/config.json": { rules: denying("command", "make deploy") } } });
  box.write({ "config.json": { rules: denying("command", "npm publish") } }, box.state);
  await expectVerdicts(box, "deny team-rules", ["make deploy", "npm publish"]);
  box.write({ ".assay/config.json": { rules: [] } });
  await expectVerdicts(box, "deny team-rules", ["npm publish"]);
});

Deno.test("a faulty rule is named, with what it should be", async () => {
  await using box = await sandbox();
  const rule = { command: "make deploy", verdict: "deny", message: "No." };
  for (
    const [fault, expected] of [
      [{ verdict: "allow" }, /rules\.0\.verdict.*"ask" or "deny"/],
      [{ message: undefined }, /rules\.0\.message.*says why/],
      [{ path: "a" }, /rules\.0.*either "command" or "path"/],
      [{ command: "^make\\s+deploy" }, /no regular expression/],
      [{ comand: "a" }, /comand/],
    ]
  ) {
    box.write({ ".assay/config.json": { rules: [{ ...rule, ...fault }] } });
    const { code, stdout } = await box.assay(["config"]);
    strictEqual(code, 1);
    match(stdout, expected);
  }
});
