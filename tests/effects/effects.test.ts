import { deepStrictEqual, equal, match, ok } from "node:assert";
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { effectsOf } from "../../src/guards/effects/effects-of.ts";
import { literal, textsOf } from "../../src/guards/effects/effects.ts";
import { parseOptions } from "../../src/guards/effects/options.ts";
import { reaches } from "../../src/guards/effects/selection.ts";
import { shellQuote } from "../../src/core/text.ts";

const HERE = { cwd: "/nowhere/project", home: "/nowhere" };
const SEEDED = { seed: 7, numRuns: 300 };
const of = (command, tool = "Bash") => effectsOf({ tool, input: { command } }, HERE);
const files = (command) => of(command).files.map(({ action, path }) => `${action} ${path.replace("/nowhere", "~")}`);
const argsOf = (command) => textsOf(of(command).invocations.at(-1).args);

Deno.test("words expand as bash expands them", async () => {
  const setup = `a='x y'; b=dir/name.tar.gz; e=; list=(one 'two three');`;
  const pieces = [
    ...["$a", '"$a"', "'$a'", "${b%.*}", "${b%%.*}", "${b#*/}", "${b/name/n}", "${e:-d}", "${a:+s}", "$e", '""', "\\ "],
    ...['"${list[@]}"', "${list[1]}", "{p,q}", "{1..3}", "/", "$'t\\tu'", '"$(echo in)"', "$(printf '%s-%s' 1 2)"],
  ];
  const word = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
  // Bash reads `$a{p,q}` as `$ap $aq`, which are not known here.
  const words = (await fc.sample(word, SEEDED)).filter((text) => !/\$[ae]\{/.test(text));
  const script = `${setup} show() { for w; do printf '<%s>' "$w"; done; echo; }\n${
    words.map((text) => `show ${text}`).join("\n")
  }`;
  const expected = execFileSync("bash", ["-c", script], { encoding: "utf8" }).split("\n");
  const shown = (text) => argsOf(`${setup} show ${text}`).map((arg) => `<${arg}>`).join("");
  deepStrictEqual(words.map((text) => [text, shown(text)]), words.map((text, at) => [text, expected[at]]));
});

Deno.test("quoted text is one argument and runs nothing, whatever it holds", async () => {
  const text = fc.array(
    fc.constantFrom("rm -rf ~", "$(rm a)", "`rm b`", "; ", "'", '"', "\n", "> c", "\\", "*", "{a,b}"),
  );
  await fc.assert(
    fc.property(text, (parts) => {
      const message = parts.join(""), { invocations, files, unreadable } = of(`git commit -m ${shellQuote(message)}`);
      deepStrictEqual([invocations.map(({ args }) => args[2].text), files, unreadable], [[message], [], undefined]);
    }),
    SEEDED,
  );
});

Deno.test("no run of shell fragments makes it throw", async () => {
  const fragments =
    ("rm mv cp ln find xargs git sed grep jq tar rsync dd curl ls cd popd eval trap bash python3 perl env npx " +
      "fd patch node which mktemp printf read export set source tee awk zip sqlite3 ssh watch -c -e -i -I -C -exec ! ( ) { } {} ; | && || $( ` ' \" " +
      "<<E E \n > < * [ ]] [[ a ~ . $a ${a:- for in do done if then fi while -- a= -name").split(" ");
  const command = fc.array(fc.constantFrom(...fragments), { maxLength: 8 }).map((words) => words.join(" "));
  const tool = fc.constantFrom("Bash", "PowerShell");
  await fc.assert(fc.property(command, tool, (text, name) => Array.isArray(of(text, name).files)), {
    seed: 7,
    numRuns: 20_000,
  });
});

Deno.test("wrappers come off, and their variables and folder stay", () => {
  const [run] = of("sudo -u x env -C sub A=1 timeout -s KILL 5 npx -y prisma@6 db push").invocations;
  deepStrictEqual([run.program, textsOf(run.args), run.env.A.text, run.cwd], [
    "prisma",
    ["db", "push"],
    "1",
    `${HERE.cwd}/sub`,
  ]);
  deepStrictEqual(of("sudo npx x").wrappers.map(({ program }) => program), ["sudo", "npx"]);
  const inner = of("git rebase -x 'git push' main; git bisect run git fetch; git submodule foreach git clean").git;
  deepStrictEqual(inner.map(({ subcommand }) => subcommand).join(" "), "rebase push bisect fetch submodule clean");
  const [call] = of("git -C a -C ../b -c core.hooksPath=x commit").git;
  deepStrictEqual([call.subcommand, call.cwd, call.config], ["commit", `${HERE.cwd}/b`, { "core.hookspath": "x" }]);
});

Deno.test("a subshell keeps its folder to itself, and an unknown folder hides relative names", () => {
  deepStrictEqual(files("(cd a && rm x); rm y"), ["delete ~/project/a/x", "delete ~/project/y"]);
  deepStrictEqual(files('cd "$X" && rm y ~/z'), ["delete ~/z"]);
});

Deno.test("text is carried to the file that it ends up in, and text that is removed is not", () => {
  const added = (command, tool) => of(command, tool).files.at(-1).added;
  for (
    const command of [
      "K=NEW; cat > f <<EOF\nkey=$K\nEOF",
      "{ echo a; printf '%s' NEW; } | tee -a f",
      "sed -i '' 's|OLD|NEW|' f",
      "sed -i '/OLD/a NEW' f",
      "perl -pi -e 's{OLD}{NEW}' f",
      "jq --arg k NEW '.k = $k' f > t && mv t f",
      `python3 -c "s = open('f').read(); open('f', 'w').write(s.replace('OLD', 'NEW'))"`,
      "git apply <<'EOF'\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-OLD\n+NEW\nEOF",
      "patch -p1 <<'EOF'\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-OLD\n+NEW\nEOF",
    ]
  ) ok(/NEW/.test(added(command)) && !/OLD/.test(added(command)), command);
  match(added(`[IO.File]::WriteAllText("f.txt", "NEW")`, "PowerShell"), /NEW/);
  match(added("Add-Content f.txt 'NEW'", "PowerShell"), /NEW/);
  equal(of("grep A .env >> f").files.at(-1).source, `${HERE.cwd}/.env`);
  equal(of("sed 's/=.*/=/' .env > f").files.at(-1).source, undefined);
});

Deno.test("a bulk effect knows which paths it takes in", () => {
  const taken = (command, ...names) => names.filter((name) => reaches(of(command).files.at(-1), `${HERE.cwd}/${name}`));
  deepStrictEqual(taken("rm -r */b*", "a/b", "a/bc/d", "a/c", ".a/b"), ["a/b", "a/bc/d"]);
  deepStrictEqual(taken("find . -path ./a -prune -o -name '*.c' -exec rm {} +", "a/x.c", "b/x.c", "b/x.h"), ["b/x.c"]);
  deepStrictEqual(taken("find . -maxdepth 1 | grep -v keep | xargs rm", "a", "keep.txt", "a/b"), ["a"]);
});

Deno.test("file tools and Monitor have effects too", () => {
  const effect = (tool, input) =>
    effectsOf({ tool, input }, HERE).files.map(({ action, path, added }) => [action, path, added]);
  deepStrictEqual(effect("MultiEdit", { file_path: "/f", edits: [{ new_string: "a" }, { new_string: "b" }] }), [[
    "edit",
    "/f",
    "a\nb",
  ]]);
  deepStrictEqual(effect("NotebookEdit", { notebook_path: "/n", new_source: "a" }), [["edit", "/n", "a"]]);
  deepStrictEqual(effect("Glob", { pattern: "~/x/**" }), [["read", "/nowhere/x", undefined]]);
  deepStrictEqual(effect("Monitor", { command: "tail -f /nowhere/log" }), [["read", "/nowhere/log", undefined]]);
  deepStrictEqual(effect("Write", { file_path: 7 }), []);
});

Deno.test("broken and outsized commands are unreadable, and large honest ones are not", () => {
  const many = (text, times = 300_000) => text.repeat(times);
  for (
    const command of [
      'echo "a',
      "if a; then b",
      "bash -c 'echo \"a'",
      many("a;"),
      `echo "${many("$a ")}"`,
      `cat <<EOF\n$(a)${many("a line\n")}EOF`,
      many("$("),
      `echo ${many("{a,b}", 40)}`,
      `a=x; ${many("a=$a$a;", 60)}`,
    ]
  ) {
    ok(of(command).unreadable, command.slice(0, 30));
  }
  for (
    const command of [
      `cat > f <<'EOF'\n${many("it's $(a) line; of text\n")}EOF`,
      `git commit -m "$(cat <<'EOF'\n${many("a line\n")}EOF\n)"`,
      `cat > f <<EOF\n${many("a $line\n")}EOF`,
      "for i in {1..1000000}; do echo $i; done",
      "for a in {1..30}; do for b in {1..30}; do for c in {1..30}; do echo $a; done; done; done",
      "f() { f; f; }; f",
      'eval "$(ssh-agent -s)"',
    ]
  ) equal(of(command).unreadable, undefined, command.slice(0, 30));
});

Deno.test("options are read in clusters, with values, abbreviations and a separator", () => {
  const spec = { valued: "-m --message", attached: "-u", flags: "--no-verify --no-edit" };
  const options = parseOptions("-anm -x -uno a --no-v --no- --mess=y -- -b".split(" ").map(literal), spec);
  deepStrictEqual(options.given.map(({ name }) => name), ["-a", "-n", "-m", "-u", "--no-verify", "--no-", "--message"]);
  deepStrictEqual([textsOf(options.values("-m", "--message")), textsOf(options.operands), options.separator], [
    ["-x", "y"],
    ["a", "-b"],
    1,
  ]);
});
