import { wordSet } from "@/lib/rules/calls/part";
import type { Invocation } from "./invocation";
import { isPlainWord } from "./unfamiliar";

/**
 * These answer `--help` at any depth, and do nothing else. Many programs do not: BSD's `rm a --help` deletes `a`, and
 * `yarn deploy --help` hands the option to a script.
 */
const HELPS_AT_ANY_DEPTH =
  wordSet(`git gh glab gt jj hg docker podman docker-compose kubectl oc helm kind minikube terraform
  tofu pulumi cargo rustup uv pip pipx poetry conda gem brew nix dotnet flutter claude codex gemini copilot opencode prisma
  drizzle-kit alembic supabase vercel netlify wrangler firebase fly flyctl eas systemctl goreleaser holdpoint`);

export function onlyAsksForHelp({ name, args, frame }: Invocation): boolean {
  const [path, last = ""] = [args.slice(0, -1), args.at(-1)];
  // To a program that is fed input, such as `sort` or `sh`, `-V` means something else.
  if (path.length === 0) return /^--(help|version)$/.test(last) || (/^(-version|-V)$/.test(last) && !frame.stdin);
  return (
    HELPS_AT_ANY_DEPTH.has(name) &&
    (/^(--help|-h)$/.test(last) || (last === "--version" && path.length === 1)) &&
    path.length <= 3 &&
    // After these, the option may belong to another command.
    path.every((word, index) => isPlainWord(word) && (index === path.length - 1 || !RUNS_ANOTHER.test(word))) &&
    !(name === "cargo" && /^(xtask|make)$/.test(path[0] ?? ""))
  );
}

const RUNS_ANOTHER = /^(r|run|exec|x|foreach|ssh|shell|develop|create|watch|debug)$/;
