import type { Rule } from "@/lib/contract/policy";
import { type Classing, toolScope } from "@/lib/rules/calls/class-call";
import type { Part } from "@/lib/rules/calls/part";
import { kindOfCall } from "@/lib/rules/calls/tool-kinds";
import { isConditional, namesParts, type Subject } from "./match";
import { namesTool } from "./tool-twins";

/**
 * Whoever allows refunds up to 50 means that larger ones ask, even if the agent calls the tool harmless. So where a
 * conditional allow rule names the tool, this gives the call's parts with one for the tool itself, which needs consent.
 * A shell is left alone, since its calls are routine by their commands and not by its name.
 */
export function askingByDefault(
  { parts, command }: Classing,
  { tool, args }: Subject,
  rules: readonly Rule[],
): Part[] | undefined {
  const kind = kindOfCall(tool, args);
  // It makes calls ask, so it reaches as far as an ask rule does.
  const namesIt = (rule: Rule) =>
    rule.effect === "allow" &&
    isConditional(rule) &&
    !namesParts(rule) &&
    rule.tool &&
    namesTool({ ...rule, effect: "ask" }, tool, kind);
  if (kind === "shell" || kind === "typing" || !rules.some(namesIt)) return undefined;
  const unknownTool = parts.find((part) => part.class === "unknown" && !part.command);
  const isGrantable = command === undefined && !parts.some(({ hazard }) => hazard === "flagged");
  const scope = unknownTool ? unknownTool.scope : isGrantable ? toolScope(tool) : undefined;
  const own: Part = { class: "unknown", sentence: `No rule allows this call of ${tool}`, scope };
  return [own, ...parts.filter((part) => part !== unknownTool)];
}
