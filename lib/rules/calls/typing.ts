import { classShell } from "@/lib/rules/shell/walk";
import type { JsonObject } from "@/lib/text/json";
import { forRulesOnly, type Part, risky } from "./part";
import type { Site } from "./site";
import { shellLanguage } from "./tool-names";

/** Nothing, which only waits for output; Ctrl-C; Enter; or a yes, a no or a quit. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Ctrl-C is a key.
const ONE_ANSWER = /^(\x03|(y|n|q|yes|no)?(\r?\n|\r|\{enter\})?)$/i;

/** Text for a program that an earlier call started. That may be a shell or a database, so no grant covers it. */
export function classTyping(tool: string, args: JsonObject, site: Site): Part[] {
  const texts = [args.chars, args.input].filter((text) => text !== undefined && text !== null);
  if (!texts.every((text) => typeof text === "string")) return [risky("unparsable", "Types what cannot be read")];
  if (texts.every((text) => ONE_ANSWER.test(text))) return [{ class: "change" }];
  // Copilot spells keys in braces.
  const lines = texts.join("\n").replaceAll("{enter}", "\n");
  return [
    { class: "unknown", sentence: "Types into a running program, which Holdpoint cannot see" },
    ...classShell(lines, site, 1, shellLanguage(tool, args, site)).map((part) =>
      part.hazard && part.hazard !== "unparsable" ? { ...part, scope: undefined, span: undefined } : forRulesOnly(part),
    ),
  ];
}
