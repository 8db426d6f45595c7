import type { Run } from "@/lib/contract/runs";

/** "Claude Code for Admin". */
export function describeAgent({ agent, owner, on_behalf_of }: Run): string {
  return [agent, owner?.name ?? on_behalf_of].filter(Boolean).join(" for ");
}

/** "shop, fix/tax". */
export function describePlace({ repository, branch }: Run): string {
  return [repository, branch].filter(Boolean).join(", ");
}
