import { bind, type Given, plainArguments } from "@/lib/rules/powershell/bind";
import { ALSO_PROGRAMS, findCmdlet } from "@/lib/rules/powershell/cmdlets";

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

function respeltStage(stage: string): string {
  const [typed = "", ...words] = stage.match(WORD) ?? [];
  const named = findCmdlet(typed);
  if (!named || ALSO_PROGRAMS.test(typed)) return stage;
  const { name, cmdlet } = named;
  const args = words.map(
    (word): Given => (/^-\w+$/.test(word) ? { parameter: word.slice(1) } : { value: { items: [word] } }),
  );
  const binding = cmdlet.parameters ? bind(cmdlet.parameters, args) : undefined;
  return [name, ...(binding?.strays.length === 0 ? plainArguments(binding) : words)].join(" ");
}

/** A rule's command with its cmdlets spelt as those of a call are: `del src -r` is `Remove-Item -Recurse src`. */
export const withPlainCmdlets = (command: string): string => command.split(" | ").map(respeltStage).join(" | ");
