const spaced = (name: string): string => name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ").toLowerCase();

/** An MCP tool's name as plain words: `mcp__ide__executeCode` is server "ide", action "execute code". */
export function nameWords(tool: string): { server: string; action: string } {
  const [, server = "", ...action] = tool.split("__");
  return { server: spaced(server), action: spaced(action.join(" ")) };
}
