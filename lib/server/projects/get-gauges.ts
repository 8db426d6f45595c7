import { and, count, eq, gt, inArray, isNotNull, isNull, sql, sum } from "drizzle-orm";
import { channels, counters, dbNow, deliveries, projects, reviews } from "@/db/schema";
import { COUNTERS } from "@/lib/contract/recovery";
import { projectsOf } from "@/lib/server/access/enter-project";
import type { Principal } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";

/** The figures of the projects that `principal` may read; of all, for whoever holds the metrics token. */
export async function getGauges(ctx: Services, principal: Principal | "metrics token") {
  const { db } = ctx;
  const open =
    principal === "metrics token"
      ? await db.select({ pk: projects.pk, slug: projects.slug }).from(projects).where(isNull(projects.removedAt))
      : await projectsOf({ ...ctx, actor: principal });
  const pks = open.map(({ pk }) => pk);
  const [queues, totals, troubles] = await Promise.all([
    db
      .select({
        pk: reviews.projectPk,
        waiting: count(),
        age: sql`extract(epoch from ${dbNow} - min(${reviews.createdAt}))`.mapWith(Number),
      })
      .from(reviews)
      .where(and(inArray(reviews.projectPk, pks), eq(reviews.status, "pending"), gt(reviews.deadline, dbNow)))
      .groupBy(reviews.projectPk),
    db
      .select({ pk: counters.projectPk, name: counters.name, total: sum(counters.value).mapWith(Number) })
      .from(counters)
      .where(inArray(counters.projectPk, pks))
      .groupBy(counters.projectPk, counters.name),
    db
      .select({ pk: channels.projectPk, failing: count() })
      .from(deliveries)
      .innerJoin(channels, eq(channels.pk, deliveries.channelPk))
      .where(and(inArray(channels.projectPk, pks), isNotNull(deliveries.error)))
      .groupBy(channels.projectPk),
  ]);
  return open.map(({ pk, slug }) => {
    const { waiting = 0, age = 0 } = queues.find((row) => row.pk === pk) ?? {};
    const counted = COUNTERS.map(
      (name) => [name, totals.find((row) => row.pk === pk && row.name === name)?.total ?? 0] as const,
    );
    return { project: slug, waiting, age, failing: troubles.find((row) => row.pk === pk)?.failing ?? 0, counted };
  });
}
