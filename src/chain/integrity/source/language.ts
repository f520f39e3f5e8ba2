export type Language = "javascript" | "python" | "go" | "rust" | "jvm" | "shell";

const EXTENSIONS: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/i, "javascript"],
  [/\.py$/i, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.(java|kts?|groovy|gradle)$/, "jvm"],
  [/\.(sh|bash|zsh|bats)$/, "shell"],
];

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([pattern]) => pattern.test(path))?.[1];
}
