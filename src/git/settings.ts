/** `env` with one more git setting, after any that it carries already. */
export function withSetting(env: Record<string, string>, key: string, value: string): Record<string, string> {
  const at = Number(env.GIT_CONFIG_COUNT) || 0;
  return { ...env, GIT_CONFIG_COUNT: `${at + 1}`, [`GIT_CONFIG_KEY_${at}`]: key, [`GIT_CONFIG_VALUE_${at}`]: value };
}

export const withoutHooks = (env: Record<string, string> = {}): Record<string, string> =>
  withSetting(env, "core.hooksPath", "/dev/null");
