import type { ReviewRow, RunRow } from "@/db/schema";
import type { DecisionInput, Outcome, Risk } from "@/lib/contract/reviews";
import type { RulesMet } from "@/lib/rules/reviews/approvers";
import type { Resolution } from "@/lib/rules/reviews/kind";
import type { JsonObject } from "@/lib/text/json";
import type { Identity } from "./actor";
import type { Tx } from "./transaction";

/** A review and its run. The transaction holds the locks of both. */
export type Locked = { run: RunRow; review: ReviewRow };

/** Why a yes is taken back. */
export type Objection = {
  cause: "paused" | "stopped" | "policy" | "erased" | "changed";
  outcome?: Outcome;
  why: string;
};

/**
 * What one kind of review does in the database at each turn of its life. The review core finds these in
 * `ctx.reviewHooks`, and so imports no kind. A kind's pure rules are in lib/rules/reviews.
 */
export type ReviewHooks = {
  /** The review has just been stored, for the first time or as a renewal. */
  onOpening?(tx: Tx, locked: Locked): Promise<void>;
  /** The ask rules that it meets today, which may name its approvers. It may not have been stored yet. */
  rulesMet?(
    tx: Tx,
    about: { run: RunRow; review: Pick<ReviewRow, "callPk"> },
    edits?: JsonObject,
  ): Promise<RulesMet | undefined>;
  /** Before a person's yes is counted. Throws if it cannot be, and returns the risk if this answer has raised it. */
  beforeYes?(tx: Tx, locked: Locked, decision: DecisionInput): Promise<Risk | undefined>;
  /** Carries out the effects of a decision that has been stored. */
  onDecision(tx: Tx, locked: Locked, decided: { by: Identity; resolution: Resolution }): Promise<void>;
  /** How long a yes waits to be collected. Without this, it waits for ever. */
  yesLastsSeconds?(review: ReviewRow): number | undefined;
  /** Whether the agent has acted on a yes, which can then not be taken back. Without this, collecting it counts. */
  wasActedOn?(tx: Tx, locked: Locked): Promise<boolean>;
  /** When a yes is handed to the agent: why it no longer holds, apart from a pause or a stop. */
  objectToYes?(tx: Tx, locked: Locked): Promise<Objection | undefined>;
  /** Undoes what a yes made, once that yes has been taken back. */
  onTakenBack?(tx: Tx, locked: Locked, by: Identity): Promise<void>;
  /** On erasing: whether the yes needs the erased text to be carried out, and must be taken back. */
  yesNeedsItsText(tx: Tx, locked: Locked): boolean | Promise<boolean>;
  /** Before an unanswered review is asked again: why a yes to it would now stand in for another answer. */
  objectToRenewal?(tx: Tx, locked: Locked): Promise<string | undefined>;
};
