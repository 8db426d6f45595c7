import type { Run } from "@/lib/contract/runs";

/** "Claude Code for Admin". */
export function describeAgent({ agent, owner, on_behalf_of }: Run): string {
  return [agent, owner?.name ?? on_behalf_of].filter(Boolean).join(" for ");
}

/** "shop, fix/tax". Where no repository was named, the workspace's folder stands for it. */
export function describePlace({ repository, branch, workspace }: Run): string {
  return [repository ?? workspace?.split(/[/\\]/).findLast(Boolean), branch].filter(Boolean).join(", ");
}
