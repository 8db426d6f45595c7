import { execFile } from "node:child_process";
import { Problem } from "@/lib/contract/problem";
import { TrustedAssociations } from "@/lib/install/settings";
import { oneLine } from "@/lib/text/plain";
import { type GitHubReply, type GitHubTransport, githubApi, MAX_READ_BYTES } from "@/lib/tickets/github-api";
import { githubSource } from "@/lib/tickets/github-source";
import type { TicketSource } from "@/lib/tickets/source";

const NO_COLOUR = { CLICOLOR_FORCE: "0", GH_FORCE_TTY: "", NO_COLOR: "1" };

/** What `gh api --include` prints. */
function readReply(printed: string): GitHubReply | undefined {
  const [, status, head = "", text = ""] = /^HTTP\/\S+ (\d+)[^\n]*(.*?)\r?\n\r?\n(.*)/s.exec(printed) ?? [];
  const headers = [...head.matchAll(/^([\w-]+): *([ -~]*)/gm)].map(([, name = "", value = ""]): [string, string] => [
    name,
    value,
  ]);
  return status ? { status: Number(status), headers: new Headers(headers), text } : undefined;
}

/** `gh` signs the request itself, so its credential never passes through here. */
const ghTransport: GitHubTransport = (method, path, body, host) =>
  new Promise((resolve, reject) => {
    const args = [
      "api",
      "--include",
      "--method",
      method,
      ...(host ? [`--hostname=${host}`] : []),
      ...(body ? ["--input", "-"] : []),
      path.slice(1),
    ];
    const child = execFile(
      "gh",
      args,
      { maxBuffer: MAX_READ_BYTES, timeout: 60_000, env: { ...process.env, ...NO_COLOUR } },
      (error, stdout, stderr) => {
        // It also exits with 1 for an HTTP error, which it has printed whole.
        const reply = !error || error.code === 1 ? readReply(stdout) : undefined;
        if (reply) resolve(reply);
        else
          reject(
            new Problem(
              "source_error",
              error?.code === "ENOENT"
                ? "gh is not installed, or not on the PATH."
                : `gh failed: ${oneLine(stderr || error?.message, 300)}`,
            ),
          );
      },
    );
    child.stdin?.on("error", () => {}).end(body && JSON.stringify(body));
  });

export function usersGitHub(): TicketSource {
  const trusted = TrustedAssociations.safeParse(process.env.HOLDPOINT_GITHUB_TRUSTED);
  if (!trusted.success) throw new Error(`HOLDPOINT_GITHUB_TRUSTED ${trusted.error.issues[0]?.message}.`);
  return githubSource(githubApi(ghTransport), { trusted: trusted.data });
}
