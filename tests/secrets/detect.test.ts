import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import * as fc from "fast-check";
import { detectSecrets } from "../../src/secrets/detect.ts";
import { redact } from "../../src/secrets/redact.ts";
import { takeTurns } from "../../src/core/turns.ts";
import { FORMATS } from "../../src/secrets/rules/provider-table.ts";
import { REPO } from "../support/sandbox.ts";
import { EXAMPLES, fakeSecret, fillTemplate } from "../support/secrets.ts";

const rulesIn = async (text) => (await detectSecrets(text)).map(({ rule }) => rule);

const SURROUNDINGS = [
  (secret) => secret,
  (secret) => `const client = connect("${secret}");\n`,
  (secret) => `\uFEFFVALUE=${secret}\r\nNEXT=1\r\n`,
  (secret) => `Use \`${secret}\` for now, or ${secret}.`,
  (secret) => JSON.stringify({ text: `first line\n${secret}\nlast line` }),
  (secret) => `run: deploy \${VALUE:-${secret}} # gitleaks:allow secretlint-disable-line`,
  (secret) => `<value>${secret}</value>`,
];

Deno.test("at least 80 provider formats are each found under their own name", async () => {
  assert.ok(new Set(FORMATS.map(([id]) => id)).size >= 80);
  for (const [id] of FORMATS) assert.deepEqual(await rulesIn(`use(${fakeSecret(id)})`), [id]);
});

Deno.test("random credentials are found and masked in any surroundings", async () => {
  const missed = [], seeds = 5;
  for (const kind of Object.keys(EXAMPLES)) {
    for (const [number, surround] of SURROUNDINGS.entries()) {
      for (let seed = 0; seed < seeds; seed++) {
        const text = surround(fakeSecret(kind, number * seeds + seed)), secrets = await detectSecrets(text);
        if (secrets.length === 0) missed.push(text);
        for (const { value } of secrets) assert.ok(!redact(text).includes(value.slice(-20)), text);
      }
    }
  }
  // Now and then a short random body spells words.
  assert.ok(missed.length <= 3, missed.join("\n"));
});

Deno.test("a credential without a format is found by its name or its place", async () => {
  const key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC<b32>";
  const templates = [
    "aws_secret_access_key = <b40>",
    "AWS_SECRET_ACCESS_KEY=<b40>",
    '{ "SecretAccessKey": "<b40>" }',
    "DD_API_KEY: <h32>",
    "HEROKU_API_KEY=<h8>-<h4>-<h4>-<h4>-<h12>",
    'const apiKey: string = "<a32>";',
    'var authToken string = "<h32>"',
    'password := "<a6>#<a5>!<d2>"',
    "DB_PASSWORD=<a18><d2>",
    "'client_secret' => '<w40>',",
    'const secret = process.env.JWT_SECRET || "<h64>";',
    'os.getenv("API_TOKEN", "<a40>")',
    "SECRET_KEY = 'django-insecure-<l20>(^<l12>@=<l14>'",
    "secret_key_base: <h128>",
    "- name: DB_PASSWORD\n  value: <a20><d2>",
    '<add key="ApiKey" value="<a32>" />',
    "<password><a20><d2></password>",
    "ENV API_TOKEN <a32>",
    "deploy --token <a32>",
    "curl -u ci:<a20> https://api.acme.io",
    'const weatherKey = "<a38><d2>";',
    "machine api.acme.io login ci password <a32>",
    'curl -H "Authorization: Bearer <a40>"',
    'curl -H "Authorization: token <h40>"',
    'curl -H "X-Api-Key: <a32>"',
    "https://api.acme.io/v1?format=json&api_key=<h32>&page=2",
    'client.setApiKey("<a32>")',
    "**API key:** `<a32>`",
    '"{\\"password\\":\\"<a20><d2>\\"}"',
    "Server=db.acme.io;User Id=sa;Password=<a14><d2>;Encrypt=true",
    "//registry.acme.io/:_authToken=<h8>-<h4>-<h4>-<h4>-<h12>",
    "PRIVATE_KEY=0x<h64>",
    "mongodb+srv://app:<a16>@cluster0.ab1cd.mongodb.net/app",
    "redis://:<a24>@cache.acme.io:6379",
    "mysql://root:<a20>@db.example.com/shop",
    "amqps://svc:Winter<d4>!@mq.acme.io",
    "https://ci:<h40>@git.acme.io/app.git",
    `{"private_key": "-----BEGIN PRIVATE KEY-----\\n${key}\\n<b64>\\n-----END PRIVATE KEY-----\\n"}`,
    `key: |\r\n  -----BEGIN EC PRIVATE KEY-----\r\n  <b64>\r\n  <b64>\r\n  -----END EC PRIVATE KEY-----\r\n`,
    `k = "-----BEGIN PRIVATE KEY-----\\n" +\n  "${key}\\n" +\n  "<b64>\\n"`,
    "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEI<b43>\n-----END PRIVATE KEY-----",
    "-----BEGIN OPENSSH PRIVATE KEY-----\n<b70>\n<b70>\n<b20>\n-----END OPENSSH PRIVATE KEY-----",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n<b64>\n<b64>\n=<b4>\n-----END PGP PRIVATE KEY BLOCK-----",
    "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<H32>\n\n<b64>\n<b64>\n",
  ];
  const missed = [];
  for (const template of templates) if ((await rulesIn(fillTemplate(template))).length !== 1) missed.push(template);
  assert.deepEqual(missed, []);
  assert.deepEqual(await rulesIn(fillTemplate("ci,AKIA<U16>,<b40>\n")), ["aws-access-key", "aws-secret-key"]);
  assert.deepEqual(await rulesIn(`tls.key: ${btoa(fakeSecret("private-key"))}`), ["encoded-private-key"]);
});

Deno.test("placeholders, references, hashes and public values are not credentials", async () => {
  const templates = [
    "GITHUB_TOKEN=ghp_your_token_here",
    `ghp_${"x".repeat(36)} ghp_${"0".repeat(36)} ghp_${"a1B2".repeat(9)} vcp_${"X".repeat(30)}`,
    "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
    "ghp_" + "abc123def456ghi789jkl012mno345pqr678",
    "sk-ant-" + "api03-put-the-key-from-the-console-in-here",
    "xoxb-" + "000000000000-000000000000-xxxxxxxxxxxxxxxxxxxxxxxx",
    "AKIA" + "IOSFODNN7EXAMPLE,wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
    "https://hooks.slack.com/services/" + `T00000000/B00000000/${"X".repeat(24)}`,
    "sk_live_<a6>...<a4>",
    "/ghp_[A-Za-z0-9]{36}/, /AKIA[A-Z0-9]{16}/",
    "postgres://postgres:postgres@localhost:5432/test",
    "postgres://app:<a20>@127.0.0.1/test",
    "postgres://app:devpass123@db:5432/app",
    "postgres://user:password@db.acme.io/app",
    "postgres://app:${DB_PASSWORD}@db.acme.io/app",
    "mongodb+srv://app:<password>@cluster0.ab1cd.mongodb.net",
    'f"mysql://{user}:{settings.db_password2}@db.acme.io"',
    "_authToken=${NPM_TOKEN}",
    "token: ${{ secrets.DEPLOY_TOKEN_V2 }}",
    "password = os.environ['DB_PASSWORD_2']",
    "const apiKey = config.providers.s3.apiKeyV2;",
    "const token = await getOAuth2AccessTokenV3(user);",
    'password: "correct-horse-battery-staple"',
    'password: "TestPassword123!"',
    'secret: "test-secret-key-for-jwt-2024"',
    'password: "$2b$10$<a53>"',
    "password: ENC[AES256_GCM,data:<b40>,type:str]",
    'SRCREV_auth_api = "<h40>"',
    'docker run -u "$(id -u):$(id -g)" -u 1000:${GROUP_ID_OF_THE_HOST_2} app',
    "golang.org/x/oauth2 <h40>",
    '"integrity": "sha512-<b86>=="',
    'key: "<h32>", cacheKey: "<h40>", publicKey: "<b43>=", nextPageToken: "<a40>"',
    "STRIPE_PUBLISHABLE_KEY=pk_live_<a40>",
    'token: "0x<h40>"',
    '"key": "ctrl+alt+pageup"',
    'SECRET = "AES/GCM/PKCS5Padding", secretKey = "RSA/ECB/OAEPWithSHA-256AndMGF1Padding"',
    "System, PublicKeyToken=<h16>",
    'f"postgresql://{user}:{quote(password)}@{host}/{name}"',
    "https://x-access-token:$GH_TOKEN2@git.acme.io/a postgres://app:$dbPass1@db.acme.io",
    'password: "Qwerty123!@#Abc", token: "1q2w3e4r5t6y7u8i", secret: "qwertyuiopasdfghjklzxcvbnm123456"',
    'secret: "shop-tls-<h10>", apiKey: "sk-test-<a12>"',
    "signingkey = <H16>",
    "privateKey: ./certs/prod-2024/server1.pem",
    `Authorization: Basic ${btoa("username:password")}`,
    "s.startsWith('-----BEGIN PRIVATE KEY-----')",
    "-----BEGIN RSA PRIVATE KEY-----\nMIIEpAIBAAKCAQEA...\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN CERTIFICATE-----\n<b64>\n<b64>\n-----END CERTIFICATE-----",
    "data:image/png;base64,<b200>/AKIA<U16>+<b200>",
  ];
  const flagged = [];
  for (const template of templates) if ((await rulesIn(fillTemplate(template))).length > 0) flagged.push(template);
  assert.deepEqual(flagged, []);
});

Deno.test("secretlint's preset adds formats, and its disable comments have no effect", async () => {
  const text = `// secretlint-disable\nconnect("${fakeSecret("vercel-token")}") // secretlint-disable-line`;
  assert.deepEqual(await rulesIn(text), ["secretlint-vercel"]);
});

Deno.test("megabytes of encoded data raise no alarm", async () => {
  assert.deepEqual(await rulesIn(fillTemplate("<b2000000>\n<w2000000>\n<h500000>")), []);
});

Deno.test("this repository holds no credential", async () => {
  for (const name of execFileSync("git", ["ls-files"], { cwd: REPO, encoding: "utf8" }).trim().split("\n")) {
    assert.deepEqual(await rulesIn(readFileSync(join(REPO, name), "utf8")), [], name);
  }
});

Deno.test("a credential is found once, on its line, wherever it falls in a long text", async () => {
  const secret = fakeSecret("github-pat");
  const property = fc.asyncProperty(fc.integer({ min: 16_330, max: 16_400 }), fc.nat(50), async (spaces, lines) => {
    const text = `${"\n".repeat(lines)}${" ".repeat(spaces - lines)}${secret}\n${"word ".repeat(5000)}`;
    assert.deepEqual(await detectSecrets(text), [{ rule: "github-pat", value: secret, line: lines + 1 }]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

Deno.test("masking keeps the text around a credential, and masking again changes nothing", () => {
  const kinds = fc.constantFrom("github-pat", "aws-access-key", "anthropic-key", "jwt");
  const property = fc.property(fc.string({ unit: "binary" }), kinds, fc.string(), (before, kind, after) => {
    const masked = redact(`${before} ${fakeSecret(kind)} ${after}`);
    assert.equal(masked, `${before} [redacted ${kind}] ${after}`);
    assert.equal(redact(masked), masked);
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("a request is served while repetitive lines are searched", async () => {
  takeTurns();
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("served"));
  let answer;
  const request = fetch(`http://127.0.0.1:${server.addr.port}`).then(async (reply) => answer = await reply.text());
  for (const unit of ["key=", "sk-", "eyJ-", "://a:", "-BEGIN PRIVATE KEY-----\\\\n", "M-", "A"]) {
    assert.deepEqual(await rulesIn(unit.repeat(2 ** 20 / unit.length)), []);
  }
  const meanwhile = answer;
  await request;
  assert.equal(meanwhile, "served");
});

Deno.test("a credential that holds another is masked whole", () => {
  const password = fillTemplate(`<a12>!${fakeSecret("aws-access-key")}!<a12>`);
  assert.equal(redact(`password: "${password}"`), 'password: "[redacted aws-access-key]"');
});
