import { FIX_ROUNDING, NOTE_FIX } from "../changes";
import { type Scene, WORKSPACE } from "../stage";

const COMMITMENT = {
  step_id: "push-fix",
  instruction: "Push the tax fix for review",
  interpretation: "Run the tests, and push the branch fix/tax.",
};

export const push: Scene = {
  details: { agent: "demo-coder", goal: COMMITMENT.instruction, workspace: WORKSPACE },
  async play(stage) {
    async function work() {
      await stage.shell("git status", { output: "On branch fix/tax\nnothing to commit, working tree clean" });
      await stage.shell("npm test", { output: "      Tests  48 passed (48)" });
      await stage.showTree(COMMITMENT.step_id, []);
      const pushed = await stage.push("git push -u origin fix/tax", {
        target: "origin/fix/tax",
        commits: [
          { id: "9be0d11", subject: "Note the fix in the changelog" },
          { id: "a41f2c9", subject: "Round tax half up" },
        ],
        changes: [FIX_ROUNDING, NOTE_FIX],
      });
      const actual_output = pushed ? "Pushed fix/tax. All tests pass." : "I did not push, since that was refused.";
      return { actual_output, met_commitment: null };
    }
    await stage.run.step(COMMITMENT, work, { onWaiting: stage.onWaiting });
  },
};
