import { isResolved } from "@/lib/rules/calls/part";
import type { Frame } from "@/lib/rules/shell/invocation";
import type { Session } from "./session";
import type { Node } from "./syntax/tree";
import { someOf, textOf, together, unknown, type Value } from "./value";
import { environmentName } from "./variables";

/** Casts that leave a text as it is. */
export const KEEPS_VALUE =
  /^(string|array|object|ordered|hashtable|pscustomobject|psobject|uri|io\.(file|directory)info)$/;

/** Other variables may hold the same object, so it is the object itself that is no longer known. */
export function changeInPlace(session: Session, node: Node, frame: Frame): void {
  if (node.type === "member" || node.type === "index") changeInPlace(session, node.target, frame);
  if (node.type !== "variable") return;
  const value = session.variables.get(node.name, frame.state);
  Object.assign(value, unknown(`$${node.name}`, value), { table: undefined, files: false });
  session.variables.set(node.name, value, frame.state);
}

export function assignTo(session: Session, target: Node, value: Value, frame: Frame): void {
  const { variables } = session;
  if (target.type === "cast")
    assignTo(session, target.operand, KEEPS_VALUE.test(target.name) ? value : unknown("(a value)", value), frame);
  else if (target.type === "list")
    for (const item of target.items) assignTo(session, item, unknown("(an item)", value), frame);
  else if (target.type === "member" || target.type === "index") {
    const owner = session.evaluate(target.target, frame);
    const key = textOf(session.evaluate(target.type === "member" ? target.name : target.index, frame));
    const holder = target.target.type === "variable" ? target.target.name : undefined;
    if (holder && /^PSDefaultParameterValues$/i.test(holder) && !/:(Encoding|ErrorAction|UseBasicParsing)$/i.test(key))
      session.invocation([`$${holder}`], frame).risky("unresolved", "Changes the parameters of later commands");
    if (owner.files) session.invocation(["Set-ItemProperty", ...owner.items], frame).alters(...owner.items);
    else if (holder && owner.table && isResolved(key)) {
      const earlier = owner.table.get(key);
      owner.table.set(key, earlier ? someOf(together([earlier, value])) : value);
      variables.set(holder, owner, frame.state);
    } else changeInPlace(session, target.target, frame);
  } else if (target.type === "variable") {
    const name = environmentName(target.name);
    const cmd = () => session.invocation([`$${target.name}`], frame);
    if (name !== undefined) cmd().set(name, textOf(value));
    else if (/^(?!(global|script|local|private|variable):)\w+:|[\\/]|PSDefaultParameterValues$/i.test(target.name))
      cmd().risky("unresolved", `Sets $${target.name}, which changes a file or what a command means`);
    else variables.set(target.name, value, frame.state);
  } else session.evaluate(target, frame);
}
