import { pluginTexts } from "../core/self.ts";

/** A skill's instructions. The model cannot load a user-only skill, so an operation hands them over. */
export function skillText(name: string, request: string): string {
  return pluginTexts()[`skills/${name}/SKILL.md`].replace(/^---[^]*?\n---\s*/, "").replaceAll(
    "$ARGUMENTS",
    () => request,
  );
}
