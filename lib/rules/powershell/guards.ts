import type { Frame } from "@/lib/rules/shell/invocation";
import { asPath } from "./call";
import type { Session } from "./session";
import type { Node } from "./syntax/tree";

const inParentheses = (node?: Node) => (node?.type === "sequence" && node.body.length === 1 ? node.body[0] : undefined);

/** The frame for what runs only under this condition. After `-not (Test-Path .env)`, there is no `.env` to lose. */
export function guardedBy(session: Session, condition: Node | undefined, frame: Frame): Frame {
  if (condition?.type !== "operation" || !/^(!|-not)$/.test(condition.operator)) return frame;
  const test = inParentheses(condition.operands[0]);
  if (test?.type !== "command" || test.name.type !== "text" || !/^test-path$/i.test(test.name.value)) return frame;
  const [file, another] = test.args.filter(({ parameter = "" }) => !/^(literal)?path$/i.test(parameter));
  if (file?.value?.type !== "text" || file.parameter || another) return frame;
  return { ...frame, absent: session.invocation([], frame).paths(asPath(file.value.value, session.walk.site)) };
}
