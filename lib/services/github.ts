import { Problem } from "@/lib/contract/problem";
import { type GitHubTransport, MAX_READ_BYTES } from "@/lib/tickets/github-api";
import { readBounded } from "./read-bounded";

const TIMEOUT_MS = 10_000;

export const tokenTransport =
  (apiUrl: string, token: string): GitHubTransport =>
  async (method, path, body) => {
    try {
      const response = await fetch(apiUrl.replace(/\/+$/, "") + path, {
        method,
        body: body && JSON.stringify(body),
        // A redirect could lead to a repository that is not on the list.
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
        headers: {
          Authorization: `Bearer ${token}`,
          Accept: "application/vnd.github+json",
          "Content-Type": "application/json",
          "User-Agent": "Holdpoint",
          "X-GitHub-Api-Version": "2022-11-28",
        },
      });
      return { status: response.status, headers: response.headers, text: await readBounded(response, MAX_READ_BYTES) };
    } catch (error) {
      throw new Problem("source_error", `GitHub gave no whole answer. ${(error as Error).message}`);
    }
  };
