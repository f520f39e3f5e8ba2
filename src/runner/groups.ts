/** The process group of `leader`, and those that its descendants made, as `timeout` and some task runners do. */
export async function groupsUnder(leader: number): Promise<number[]> {
  const ps = new Deno.Command("ps", { args: ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], stdin: "null" });
  // A slim container may have no ps; the leader's group is then all that can be reached.
  const listing = await Promise.try(() => ps.output()).then(({ stdout }) => new TextDecoder().decode(stdout), () => "");
  const processes = listing.trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const children = Map.groupBy(processes, ([, parent]) => parent), descendants = new Set([leader]);
  for (const pid of descendants) for (const [child] of children.get(pid) ?? []) descendants.add(child);
  const led = processes.filter(([pid, , group]) => pid === group && descendants.has(pid)).map(([pid]) => pid);
  return [...new Set([leader, ...led])];
}

export function signalGroup(group: number, signal: Deno.Signal): void {
  try {
    Deno.kill(-group, signal);
  } catch { /* The group is already empty. */ }
}
