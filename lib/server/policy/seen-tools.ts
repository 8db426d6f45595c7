import { and, desc, inArray, not, sql } from "drizzle-orm";
import { calls } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { SeenTool } from "@/lib/contract/policy";
import { argumentPaths } from "@/lib/rules/calls/argument-paths";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { stringifyExact } from "@/lib/text/json";
import { selectRecentRuns } from "./recent-calls";

const RECENT_CALLS = 5_000;
const MAX_TOOLS = 100;
const SAMPLES_PER_TOOL = 5;
const MAX_SAMPLE_BYTES = 8 * 1024;
const MAX_ARGUMENTS = 50;
const MAX_EXAMPLE_LENGTH = 2_000;

/** The tools of the project's recent calls, commonest first, with the arguments of the latest few calls of each. */
export async function listSeenTools(ctx: Ctx): Promise<Page<SeenTool>> {
  requireRole(ctx.actor, "viewer");
  const runPks = (await selectRecentRuns(ctx)).map(({ pk }) => pk);
  const recent = await ctx.db
    .select({ pk: calls.pk, tool: calls.tool })
    .from(calls)
    .where(and(inArray(calls.runPk, runPks), not(calls.erased)))
    .orderBy(desc(calls.pk))
    .limit(RECENT_CALLS);
  const byTool = new Map<string, number[]>();
  for (const { pk, tool } of recent) if (!byTool.get(tool)?.push(pk)) byTool.set(tool, [pk]);
  const tools = [...byTool].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_TOOLS);

  const sampled = tools.flatMap(([, pks]) => pks.slice(0, SAMPLES_PER_TOOL));
  const samples = await ctx.db
    .select({ tool: calls.tool, args: calls.args })
    .from(calls)
    .where(and(inArray(calls.pk, sampled), sql`octet_length(${calls.args}) <= ${MAX_SAMPLE_BYTES}`))
    .orderBy(desc(calls.pk));
  const items = tools.map(([tool]) => {
    const own = samples.filter((sample) => sample.tool === tool).map(({ args }) => args);
    const paths = own.flatMap((args) => [...argumentPaths(args)].map(([path]) => path));
    const example = own.length > 0 ? stringifyExact(own[0], { pretty: true }) : "";
    return {
      tool,
      args: [...new Set(paths)].slice(0, MAX_ARGUMENTS),
      example_json: (example.length <= MAX_EXAMPLE_LENGTH && example) || null,
    };
  });
  return { items, next_cursor: null };
}
