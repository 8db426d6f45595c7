import { Labelled } from "@/components/ui/page";
import type { ToolAnnotations } from "@/lib/contract/calls";

const CLAIMS: Record<keyof ToolAnnotations, [ifTrue: string, ifFalse: string]> = {
  readOnlyHint: ["only reads", "makes changes"],
  destructiveHint: ["may destroy data", "destroys nothing"],
  idempotentHint: ["is safe to repeat", "is not safe to repeat"],
  openWorldHint: ["reaches outside systems", "reaches no outside system"],
};

/** What an MCP server says about its own tool. */
export function ServerClaims({ annotations = {} }: { annotations: ToolAnnotations | undefined }) {
  const claims = Object.entries(CLAIMS).flatMap(([name, [ifTrue, ifFalse]]) => {
    const claimed = annotations[name as keyof ToolAnnotations];
    return claimed === undefined ? [] : [claimed ? ifTrue : ifFalse];
  });
  if (claims.length === 0) return null;
  return (
    <Labelled label="Server's claim">
      <p className="text-soft">This tool {new Intl.ListFormat("en-GB").format(claims)}.</p>
      <p className="text-muted text-xs">The MCP server says this about itself. Holdpoint does not rely on it.</p>
    </Labelled>
  );
}
