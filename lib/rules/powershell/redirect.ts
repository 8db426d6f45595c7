import { altering, isStream, writing } from "@/lib/rules/calls/file-access";
import type { Frame } from "@/lib/rules/shell/invocation";
import { asPath } from "./call";
import type { Session } from "./session";
import type { Of } from "./syntax/tree";
import { nothing, toStream, type Value } from "./value";

export function redirected(session: Session, node: Of<"redirected">, frame: Frame, input: Value | undefined): Value {
  const { walk } = session;
  const targets = node.redirects.map(({ target }) => session.evaluate(target, frame));
  const output = session.evaluate(node.inner, frame, input);
  const takesOutput = (operator: string) => /^[1*]?>/.test(operator);
  for (const [index, { operator, span }] of node.redirects.entries()) {
    const cmd = session.invocation([], session.at({ ...node, span }, frame));
    const paths = (targets[index]?.items ?? []).flatMap((item) => cmd.paths(asPath(item, walk.site)));
    for (const path of paths.filter((each) => !isStream(each))) {
      const appends = operator.endsWith(">>");
      cmd.add({
        ...(appends || frame.absent?.includes(path) ? altering : writing)(path, walk.site),
        redirect: true,
        incidental: true,
      });
      if (takesOutput(operator)) session.show(output, cmd.frame);
      walk.files.set(path, appends ? { downloaded: output.downloaded } : toStream(output));
    }
  }
  return node.redirects.some(({ operator }) => takesOutput(operator)) ? nothing() : output;
}
