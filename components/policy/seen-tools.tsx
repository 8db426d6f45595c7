import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { SeenTool } from "@/lib/contract/policy";

/** Only for suggestions, so a form works as well without them. */
export const useSeenTools = (): SeenTool[] => useResource(resources.seenTools(useProject())).data?.items ?? [];

export const findTool = (seen: SeenTool[], name = "") =>
  seen.find(({ tool }) => tool.toLowerCase() === name.trim().toLowerCase());

/** The arguments of this tool, or of every tool where the name is missing or a pattern. */
export function argumentsOf(seen: SeenTool[], name = ""): string[] {
  if (name && !name.includes("*")) return findTool(seen, name)?.args ?? [];
  return [...new Set(seen.flatMap(({ args }) => args))];
}

export function Suggestions({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}
