import { classCall } from "@/lib/rules/calls/class-call";
import { summariseCall } from "@/lib/rules/calls/summary";
import type { RecordedCall } from "@/lib/rules/evidence/record";

export const WORKSPACE = "/home/dev/shop";

let count = 0;

/** A call that was allowed and succeeded, classed as the server would. Nothing is executed. */
export function ran(
  tool,
  args,
  { workspace = WORKSPACE, ...more }: Partial<RecordedCall> & { workspace?: string } = {},
): RecordedCall {
  const id = `call-${++count}`;
  return {
    id,
    tool,
    args,
    summary: summariseCall({ tool, args }, workspace),
    class: classCall({ tool, args, verification: more.verification }, { workspace, cwd: more.cwd }).class,
    success: true,
    interrupted: false,
    sameness: id,
    allowedBy: "A rule",
    unpermitted: false,
    ...more,
  };
}

export const ranShell = (command, output = "", more = {}) => ran("Bash", { command }, { output, ...more });
