import { getTableColumns, type SQL } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { DEFAULT_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";
import { type Action, type Reason, type ReviewKind, RISKS, type Risk } from "@/lib/contract/reviews";
import { KIND_RULES } from "@/lib/rules/reviews";
import { secondsAlone } from "@/lib/rules/reviews/addressees";
import { searchTextOf } from "@/lib/rules/reviews/search-text";
import type { Identity } from "@/lib/server/base/actor";
import { BETWEEN_REQUESTS_SECONDS } from "@/lib/server/base/presence";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import { announce } from "@/lib/server/outbox/announce";
import type { JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { REASON_TEXT } from "@/lib/wording/labels";
import { inheritedAssignee, tellAddressees } from "./addressees";
import { currentPolicy, type Demands, demandsOn, takesPeople } from "./demands";
import { whyNoRoom } from "./waiting-limits";

export type ReviewDraft = {
  kind: ReviewKind;
  title: string;
  reasons: Reason[];
  risk: Risk;
  request: JsonObject;
  /** The same, with its long parts written out ahead. */
  storedRequest?: JsonObject;
  /** More fields by which a search should find it, the most telling first. */
  keywords?: unknown[];
  timeoutSeconds: number | undefined;
  attemptPk?: number;
  callPk?: number;
  why?: string;
  /** The answers on offer, if they differ from the kind's usual ones. */
  actions?: Action[];
  unansweredOutcome?: "stop";
  /** A model sees it first, if there is one. */
  toModel?: boolean;
  identity?: string;
  series?: string;
  follows?: string;
  /** Holdpoint decides it at once, so nobody is told of it. */
  decidedAtOnce?: boolean;
};

/** The caller holds the run's lock. */
export async function openReview(tx: Tx, by: Identity, run: RunRow, draft: ReviewDraft): Promise<ReviewRow> {
  const { risk, keywords = [], timeoutSeconds, title, toModel, ...columns } = draft;
  const searchable = [
    title,
    run.agent,
    run.id,
    run.title,
    ...draft.reasons.map((reason) => REASON_TEXT[reason]),
    ...keywords,
  ];
  return insertReview(tx, by, run, timeoutSeconds, {
    ...columns,
    title: oneLine(title),
    riskRank: RISKS.indexOf(risk),
    modelUntil: toModel && tx.model ? secondsFromNow(tx.settings.HOLDPOINT_MODEL_TIMEOUT) : null,
    actions: draft.actions ?? [...KIND_RULES[draft.kind].actions],
    unansweredOutcome: draft.unansweredOutcome ?? KIND_RULES[draft.kind].unanswered,
    searchText: searchTextOf(searchable),
  });
}

type Content = Omit<typeof reviews.$inferInsert, "id" | "projectPk" | "runPk" | "deadline" | "modelUntil"> & {
  modelUntil?: SQL | null;
  decidedAtOnce?: boolean;
  storedRequest?: JsonObject;
};

/** A request can be megabytes, and whoever stores it has it already. */
const { request: _, ...BESIDES_REQUEST } = getTableColumns(reviews);

export async function insertReview(
  tx: Tx,
  by: Identity,
  run: RunRow,
  timeoutSeconds: number | undefined,
  { decidedAtOnce, storedRequest, ...content }: Content,
) {
  const noRoom = !decidedAtOnce && by.id === run.creatorId && (await whyNoRoom(tx, run));
  if (noRoom) throw new Problem("too_many_waiting", noRoom, { retry_after: 10 });
  const place = { id: newId("rev"), projectPk: run.projectPk, runPk: run.pk };
  const deadline = secondsFromNow(timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const demands: Demands = decidedAtOnce
    ? { approvalsRequired: 1, approval: null }
    : await demandsOn(tx, { policy: await currentPolicy(tx, run), run, review: content });
  const waitedUntil = by.id === run.creatorId ? secondsFromNow(BETWEEN_REQUESTS_SECONDS) : null;
  const deciders = { ...demands, modelUntil: takesPeople(demands) ? null : content.modelUntil };
  const earlierId = content.renewedFrom ?? content.follows;
  const assignee = earlierId ? await inheritedAssignee(tx, run, earlierId) : null;
  const timeAlone = secondsAlone(timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const holding = { assignee, passOnAt: assignee || run.ownerId ? secondsFromNow(timeAlone) : null };
  const stored = only(
    await tx.db
      .insert(reviews)
      .values({
        ...content,
        ...place,
        ...deciders,
        ...holding,
        request: storedRequest ?? content.request,
        deadline,
        waitedUntil,
      })
      .returning(BESIDES_REQUEST),
  );
  const review: ReviewRow = { ...stored, request: content.request };
  await tx.reviewHooks[review.kind].onOpening?.(tx, { run, review });
  if (!review.modelUntil && !decidedAtOnce) {
    await announce(tx, review);
    await tellAddressees(tx, run, review);
  }
  const data = { kind: review.kind, reasons: review.reasons, renewed_from: review.renewedFrom ?? undefined };
  tx.record({ type: "review.opened", by, run, reviewId: review.id, data });
  return review;
}
