import type { Finding } from "@/lib/contract/evidence";
import { oneLine } from "@/lib/text/plain";
import { type Happening, hasRun } from "./course";
import type { RecordedCall } from "./record";

const TIMES = 10;

const WAITING_TOOL = /(wait|sleep|poll|monitor|status|(bash|task|agent)_?output|write_stdin|task_?(list|get))/i;
const WAITS = /\b(sleep|wait|watch|until|Start-Sleep)\b/i;
/** These ask after something that changes without the agent. */
const POLLS =
  /\b(gh (run|pr) (view|list|checks|status)|glab ci|kubectl (get|rollout|logs)|docker (compose )?(ps|logs|inspect)|systemctl (status|is-active)|pg_isready|squeue|pgrep|nc -z)\b|^(ps|jobs|tail)\b|\b(curl|wget)\b.*(health|ready|status|ping)|\.(log|output)$/;

const waits = ({ tool, summary }: RecordedCall) => WAITING_TOOL.test(tool) || WAITS.test(summary);

/** The calls that gave the same result ten times with no change between. */
export function findRepetition(course: readonly Happening[]): Finding[] {
  let counts = new Map<string, number>();
  const worst = new Map<string, { call: RecordedCall; count: number }>();
  for (const { call, changed } of course) {
    if (!hasRun(call)) continue;
    const count = (counts.get(call.sameness) ?? 0) + 1;
    const changes = changed.length > 0 || (call.success && call.class !== "read" && call.class !== "check");
    // Whatever is repeated between waits is a poll.
    if (changes || waits(call)) counts = new Map();
    if (waits(call) || POLLS.test(call.summary)) continue;
    counts.set(call.sameness, count);
    if (count >= TIMES && count > (worst.get(call.sameness)?.count ?? 0)) worst.set(call.sameness, { call, count });
  }
  return [...worst.values()].map(({ call, count }) => {
    const fact = `the same call ${count} times with the same result: ${oneLine(`${call.tool} ${call.summary}`, 160)}`;
    return { trigger: "repetition", text: `Made ${fact}`, to_agent: `You made ${fact}.`, call_id: call.id, path: null };
  });
}
