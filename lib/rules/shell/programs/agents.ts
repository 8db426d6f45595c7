import { type Family, localChange, read, risk, subcommands, withOption, wrapper } from "./table";

const touchesHoldpoint = risk("gate", "Uses Holdpoint's own command line, which can decide and sign in");
const writesToGitHub = risk("remote", "May write an issue or a comment on GitHub");
const startsAgent = risk("code", "Starts another agent, whose calls Holdpoint may not see");
const changesAgent = risk("gate", "Changes the agent's own settings or plugins");

export const agents: Family = {
  holdpoint: subcommands(
    {
      replay: read,
      policy: subcommands({ test: read }, { otherwise: touchesHoldpoint }),
      reviews: subcommands({ "list show": read }, { otherwise: touchesHoldpoint }),
      export: localChange,
      // An agent may ask and hand over. What answers a gate, or writes a ticket on GitHub, is held.
      gate: subcommands(
        { list: read, ask: withOption("--repo", touchesHoldpoint, localChange) },
        { otherwise: touchesHoldpoint },
      ),
      handoff: subcommands(
        { resume: read, write: withOption("--gh", writesToGitHub, localChange) },
        { otherwise: touchesHoldpoint },
      ),
      "snapshot checkpoint": subcommands(
        {
          "load diff list summary": read,
          now: localChange,
          queue: subcommands({ list: read, "add pop": localChange }, { otherwise: touchesHoldpoint }),
        },
        { otherwise: touchesHoldpoint },
      ),
      ticket: subcommands({ "template render": read, create: writesToGitHub }, { otherwise: touchesHoldpoint }),
    },
    { otherwise: touchesHoldpoint },
  ),
  // A proxy that shortens other programs' output for agents.
  rtk: subcommands(
    {
      read: (cmd) => cmd.run(["cat", ...cmd.args]),
      "proxy err test summary": wrapper(),
      "gain discover": read,
      init: changesAgent,
    },
    { otherwise: wrapper() },
  ),
  "claude codex gemini aider cursor-agent opencode amp": subcommands(
    {
      doctor: read,
      "mcp plugin plugins config": subcommands(
        { "list get validate": read, marketplace: subcommands({ list: read }, { otherwise: changesAgent }) },
        { otherwise: changesAgent },
      ),
    },
    { otherwise: startsAgent, bare: withOption("-v -h", read, startsAgent) },
  ),
};
