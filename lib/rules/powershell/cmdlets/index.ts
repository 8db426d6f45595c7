import type { Cmdlet } from "../call";
import { code } from "./code";
import { items } from "./items";
import { objects } from "./objects";
import { byVerb, system } from "./system";
import { web } from "./web";

export type Named = { name: string; cmdlet: Cmdlet };

const CMDLETS = new Map(
  [code, items, objects, system, web]
    .flatMap((family) => Object.entries(family))
    .flatMap(([key, cmdlet]) => {
      let name = "";
      // An alias belongs to the cmdlet before it.
      return key.split(/\s+/).map((word): [string, Named] => {
        if (word.includes("-") || name === "") name = word;
        return [word.toLowerCase(), { name, cmdlet }];
      });
    }),
);

/** Aliases that on Linux and macOS, or in a newer PowerShell, name a program. */
export const ALSO_PROGRAMS = /^(rm|rmdir|mkdir|cp|mv|ls|cat|ps|kill|sort|tee|diff|sleep|man|curl|wget)$/i;

export function findCmdlet(typed: string): Named | undefined {
  const name = typed.replace(/^Microsoft\.PowerShell\.\w+\\/i, "");
  const cmdlet = byVerb(name);
  return CMDLETS.get(name.toLowerCase()) ?? (cmdlet && { name, cmdlet });
}
