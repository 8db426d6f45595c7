import type { ReviewKind } from "@/lib/contract/reviews";
import { call } from "./call";
import { gate } from "./gate";
import type { KindView } from "./kind";
import { plan } from "./plan";
import { question } from "./question";
import { step } from "./step";
import { withBudget } from "./with-budget";

export const KIND_VIEWS: Record<ReviewKind, KindView> = {
  step,
  plan: withBudget(plan),
  tool: withBudget(call),
  recovery: withBudget(call),
  gate,
  question,
};
