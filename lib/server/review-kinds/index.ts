import type { ReviewKind } from "@/lib/contract/reviews";
import type { ReviewHooks } from "@/lib/server/base/review-hooks";
import { call } from "./call";
import { gate } from "./gate";
import { plan } from "./plan";
import { question } from "./question";
import { step } from "./step";

export const REVIEW_HOOKS: Record<ReviewKind, ReviewHooks> = { step, plan, tool: call, recovery: call, gate, question };
