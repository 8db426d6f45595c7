import type { Hunk } from "@/lib/text/patch";

/** One thing that a call does to one file. */
export type Edit = { path: string } & (
  | { does: "write"; text?: string; existed?: boolean; before?: string }
  | { does: "append"; text: string }
  | { does: "replace"; old: string; text: string; everywhere?: boolean; before?: string }
  | { does: "patch"; hunks: Hunk[]; numbered: boolean }
  /** In a way that the arguments do not show. */
  | { does: "change" }
  | { does: "delete"; recursive?: boolean }
  | { does: "move"; to: string }
);
