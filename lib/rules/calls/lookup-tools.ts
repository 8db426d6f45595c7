import type { JsonObject } from "@/lib/text/json";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";
import { isDeed, wordsOf } from "./verbs";

// MCP tools that only look something up, though their names do not begin with a verb that reads.

/** Claude Code and Codex write `mcp__server__tool`, Gemini CLI `mcp_server_tool`, and Cursor `MCP:tool`. */
function mcpWords(name: string): string[] | undefined {
  const tool = /^mcp__.+?__(.+)$|^mcp_[^_]+_(.+)$|^MCP:(.+)$/.exec(name.slice(0, 200))?.slice(1).find(Boolean);
  return tool === undefined ? undefined : wordsOf(tool);
}

const READS_ANYTHING = wordSet("get list search read find describe lookup");
const ASKS = wordSet("query resolve fetch ask explain browse retrieve check analyze inspect go goto");
const ABOUT_CODE = wordSet(`doc docs documentation library wiki symbol symbols definition definitions declaration
  references implementations callers callees diagnostics codebase`);
const LOOKUPS = new Set(
  [
    ...wordSet(`hover definition references diagnostics document_symbols workspace_symbols outline directory_tree
      sequential_thinking check_onboarding_performed initial_instructions think_about_collected_information
      think_about_task_adherence think_about_whether_you_are_done git_status git_log git_diff git_diff_staged
      git_diff_unstaged git_show browser_snapshot browser_console_messages browser_network_requests browser_wait_for
      take_snapshot wait_for tabs_context_mcp`),
  ].map(toolKey),
);

/** `jira_get_issue`, `web_search`, `query-docs` and `goToDefinition` look something up; `mark_read` does not. */
export function looksUp(name: string): boolean {
  const words = mcpWords(name);
  if (!words) return false;
  if (LOOKUPS.has(words.join(""))) return true;
  const joinsDeeds = (word: string) => /^(and|or|then|as)$/.test(word) || (word === "to" && words[0] !== "go");
  if (words.some((word) => isDeed(word) || joinsDeeds(word))) return false;
  // In the middle of a name, `list` is as often a noun, unless a plural follows.
  const reads = (word: string, index: number) =>
    READS_ANYTHING.has(word) && (word !== "list" || (words[index + 1] ?? "s").endsWith("s"));
  if (words.some((word, index) => (index <= 1 || index === words.length - 1) && reads(word, index))) return true;
  if (/^mcp_+(deepwiki_+ask_question|fetch_+fetch)$/.test(name)) return true;
  return words.some((word) => ASKS.has(word)) && words.some((word) => ABOUT_CODE.has(word));
}

const VIEWS_PAGE =
  /^(browser (navigate( back)?|take screenshot|resize|hover|close)|(navigate|new|select|resize|close) page|take screenshot|activate project)$/;

/** Opening a page is a GET request. Clicking, typing and scripts can spend or send, so they stay unknown. */
export function onlyViews(name: string, { url, initScript }: JsonObject): boolean {
  const opensPage = url === undefined || (typeof url === "string" && /^(https?:\/\/|about:blank$)/.test(url));
  return VIEWS_PAGE.test(mcpWords(name)?.join(" ") ?? "") && opensPage && initScript === undefined;
}
