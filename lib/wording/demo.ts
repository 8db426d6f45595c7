import type { DemoScene } from "@/lib/contract/demo";

/** What each scene of the demo shows, and what the person should do with its card. */
export const SCENE_TEXT: Record<DemoScene, { title: string; advice: string }> = {
  report: {
    title: "A report that does not hold up",
    advice: "The agent says that all tests pass. See what it really did, and send the step back with a note.",
  },
  push: { title: "A push with its diff", advice: "Read what would be pushed, and allow it." },
  refund: {
    title: "A refund that needs finance",
    advice: "A rule sends large refunds to a team, and you are in it. Allow the refund, or edit its amount.",
  },
  recovery: {
    title: "A way round a failure",
    advice: "Tick “Allow for this task”, and allow the call. The agent can then copy its second file without asking.",
  },
  gate: { title: "A gate between two stages", advice: "Approve the runbook, or reject it with a note." },
};

export const AFTER_DEMO = "Next, try Holdpoint on your own past sessions, or connect an agent.";
