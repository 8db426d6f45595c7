import { enterPage, orNotFound, type PageProps } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { QueueScreen } from "@/components/queue/queue-screen";
import { newestWaiting, readQueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { QueueQuery, ReviewId } from "@/lib/contract/reviews";
import { listReviewSummaries } from "@/lib/server/reviews/list-reviews";
import { getCard } from "@/lib/server/timeline/get-card";

export default async function QueuePage({ params, searchParams }: PageProps) {
  const [{ project }, query] = await Promise.all([params, searchParams]);
  const ctx = await enterPage(project);
  const filter = readQueueFilter((name) => query[name]);
  const parsed = QueueQuery.safeParse(filter).data;
  const page = parsed && (await listReviewSummaries(ctx, parsed));
  // The browser counts arrivals from the newest review that there is now, which may not be on the first page.
  const newest =
    filter.status === "pending" &&
    page?.next_cursor &&
    (await listReviewSummaries(ctx, QueueQuery.parse(newestWaiting(filter))));
  const selected = query.review ? ReviewId.catch("rev_none").parse(query.review) : page?.items[0]?.id;
  const card = selected && (await orNotFound(getCard(ctx, selected)));
  const entries = [
    ...(page ? [loaded(project, resources.queue(filter), page)] : []),
    ...(newest ? [loaded(project, resources.queue(newestWaiting(filter)), newest)] : []),
    ...(card ? [loaded(project, resources.card(card.review.id), card)] : []),
  ];
  return (
    <Preload entries={entries}>
      <QueueScreen />
    </Preload>
  );
}
