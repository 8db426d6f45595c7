import type { Invocation, Program } from "../invocation";
import { runUnfamiliar } from "../scripts";
import { type Family, localChange, read, risk, subcommands, withOption, wrapper } from "./table";

const touchesHoldpoint = risk("gate", "Uses Holdpoint's own command line, which can decide and sign in");
const writesToGitHub = risk("remote", "May write an issue or a comment on GitHub");
const changesAgent = risk("gate", "Changes the agent's own settings or plugins");

const SKIPS_HOOKS =
  /^--(bare|safe-mode|setting-sources|ignore-user-config|config-dir)(=|$)|disableAllHooks|^(-c|--config=)?(features\.)?(codex_)?hooks[.=]|^--disable=(codex_)?hooks$/;
const MOVES_SETTINGS =
  /^(HOME|(CODEX|COPILOT|GEMINI_CLI)_HOME|(CLAUDE|CURSOR)_CONFIG_DIR|CLAUDE_CODE_SIMPLE|GEMINI_CLI_(SYSTEM|TRUST)\w*)$/;

function startsAgent(cmd: Invocation): void {
  const isUnhooked =
    cmd.args.some((arg) => SKIPS_HOOKS.test(arg)) ||
    cmd
      .options("--disable")
      .values("--disable")
      .some((feature) => feature.endsWith("hooks")) ||
    [...cmd.frame.state.assigned].some((name) => MOVES_SETTINGS.test(name));
  if (isUnhooked) cmd.risky("gate", "Starts another agent with its hooks off, or with other settings");
  else cmd.risky("code", "Starts another agent, whose calls Holdpoint may not see");
}

function harness(otherwise: Program): Program {
  const lists = subcommands({ list: read }, { otherwise: changesAgent });
  const program = subcommands(
    {
      doctor: read,
      "mcp plugin plugins config hooks hook extensions extension features": subcommands(
        { "list get validate": read, marketplace: lists },
        { otherwise: changesAgent },
      ),
    },
    {
      valued: "--config --enable --disable --profile -m --model -C --cd",
      otherwise,
      bare: withOption("-v -h", read, startsAgent),
    },
  );
  // The word after `-p` is a prompt, whatever it says. Codex's `-c` takes a setting, and Claude Code's takes nothing.
  return (cmd) => {
    if (cmd.leadingOptions().has("-p --prompt -i --interactive")) return startsAgent(cmd);
    const spelt = cmd.args.map((arg) => (arg === "-c" && cmd.name === "codex" ? "--config" : arg));
    return program(cmd.with(spelt));
  };
}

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
  "claude codex gemini aider cursor-agent opencode amp": harness(startsAgent),
  code: withOption("--add-mcp", changesAgent, localChange),
  cursor: withOption("--add-mcp", changesAgent, runUnfamiliar),
  // AWS has a program of the same name. GitHub's takes its prompt only as an option.
  copilot: harness(runUnfamiliar),
};
