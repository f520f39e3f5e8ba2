// Written from the providers' formats, apart from the detector's own table.
import { fakeSecret, fillTemplate } from "../support/secrets.ts";

const pem = (label) => fakeSecret("private-key").replaceAll("RSA PRIVATE KEY", label) + "\n";

export const COMMON_SHAPES = {
  "aws-access-key": "AKIA<U16>",
  "aws-secret": "aws_secret_access_key = <b40>",
  "github-pat": "ghp_<a36>",
  "github-fine": "github_pat_11<a20>_<a59>",
  "github-oauth": "gho_<a36>",
  "gitlab": "glpat-<w20>",
  "slack-bot-token": "xoxb-<d12>-<d13>-<a24>",
  "slack-webhook": "https://hooks.slack.com/services/T<U10>/B<U10>/<a24>",
  "stripe-live-key": "sk_live_<a24>",
  "stripe-webhook": "whsec_<a32>",
  "anthropic-key": "sk-ant-api03-<w93>AA",
  "openai": "sk-proj-<w74>T3BlbkFJ<w74>",
  "google": "AIzaSy<w33>",
  "google-oauth": "GOCSPX-<w28>",
  "npm-token": "npm_<a36>",
  "pypi": "pypi-AgEIcHlwaS5vcmc<w150>",
  "sendgrid": "SG.<w22>.<w43>",
  "twilio": "SK<h32>",
  "hf": "hf_<a34>",
  "digitalocean": "dop_v1_<h64>",
  "shopify": "shpat_<h32>",
  "docker": "dckr_pat_<w27>",
  "telegram": "7<d9>:AA<w33>",
  "discord": "MTE<a23>.G<w5>.<w38>",
  "azure": "AccountName=acmeprod;AccountKey=<b86>==;EndpointSuffix=core.windows.net",
  "postgres-url": "postgres://app:<a20>@db.acme-prod.io:5432/app",
  "mongo": "mongodb+srv://admin:<a16>@cluster0.<l5>.mongodb.net/app",
  "jwt": "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJ<w90>.<w43>",
  "rsa": pem("RSA PRIVATE KEY"),
  "openssh": pem("OPENSSH PRIVATE KEY"),
};

const SHAPES = {
  ...COMMON_SHAPES,
  "aws-temp": "ASIA<U16>",
  "basic": "https://deploy:<a20>@git.acme.io/x.git",
  "bearer": "Authorization: Bearer <a40>",
  "cloudflare": "CLOUDFLARE_API_TOKEN=<w40>",
  "databricks": "dapi<h32>",
  "datadog": "DD_API_KEY=<h32>",
  "discord-hook": "https://discord.com/api/webhooks/<d19>/<w68>",
  "groq": "gsk_<a52>",
  "hex": "<h64>",
  "linear": "lin_api_<a40>",
  "mailgun": "key-<h32>",
  "mysql": "mysql://root:<a18>@10.2.3.4/shop",
  "notion": "ntn_<d11><a35>",
  "openai-old": "sk-<a20>T3BlbkFJ<a20>",
  "password": "<a20>",
  "pem-json": JSON.stringify(pem("PRIVATE KEY")),
  "pkcs8": pem("PRIVATE KEY"),
  "postman": "PMAK-<h24>-<h34>",
  "redis": "rediss://default:<a32>@eu1-cat-3021.upstash.io:6379",
  "sentry": "sntryu_<h64>",
  "slack-app": "xapp-1-A<U10>-<d13>-<h64>",
  "slack-user": "xoxp-<d12>-<d12>-<d13>-<h32>",
  "stripe-rk": "rk_live_<a24>",
  "twilio-auth": "TWILIO_AUTH_TOKEN=<h32>",
  "vault": "hvs.<w95>",
};

/** Fills in each `{{secret:kind}}`. */
export const withCredentials = (text) => text.replace(/\{\{secret:(.+?)\}\}/g, (_, kind) => fillTemplate(SHAPES[kind]));
