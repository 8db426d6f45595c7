import type { Card } from "@/lib/contract/timeline";

/** What a card says where no agent can hear its answer. */
export const AGENT_GONE_TEXT: Record<NonNullable<Card["agent_gone"]>, { beforeAnswer: string; afterAnswer: string }> = {
  key_revoked: {
    beforeAnswer: "The agent's key was revoked, so it cannot collect your answer. The answer is still recorded.",
    afterAnswer: "The agent was not told, because its key was revoked",
  },
  run_ended: {
    beforeAnswer: "The run has ended, so no agent is waiting. Your answer is still recorded.",
    afterAnswer: "The run has ended, and the agent has not collected this",
  },
  not_waiting: {
    beforeAnswer: "No agent is waiting for this answer. It is recorded.",
    afterAnswer: "No agent was waiting for this answer",
  },
};

/** Introduces the message that a closed review holds for its agent. */
export function describeHearing({ review, agent_gone }: Card): string {
  if (wasToldYes(review)) return "The answer is now";
  if (review.collected_at) return "The agent was told";
  return agent_gone ? AGENT_GONE_TEXT[agent_gone].afterAnswer : "The agent will be told";
}

const wasToldYes = ({ collected_at, taken_back_at }: Card["review"]) =>
  collected_at !== null && taken_back_at !== null && collected_at < taken_back_at;

/** Says what became of a yes that no longer holds. */
export function describeTakingBack({ review, call }: Card): string | undefined {
  if (!review.taken_back_at) return undefined;
  if (call && call.success !== null) return "This approval was taken back, but the agent reports that it ran the call.";
  if (wasToldYes(review))
    return "This approval was taken back after the agent had collected it, so the agent may have acted on it.";
  return `This approval was taken back before the agent collected it. ${call ? "The call did not run." : "The agent was not allowed to go on."}`;
}
