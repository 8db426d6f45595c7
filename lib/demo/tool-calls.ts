import { type GuardOptions, RefusedError, type Review, type Run } from "@/sdk";

const PUSH = "git push origin fixture-expiry";

/** A step with tool calls: a failure, a recovery card, a grant that spares the next card, and a call that no grant covers. No command is really run. */
export async function publishFixtures(
  run: Run,
  say: (line: string) => void,
  onWaiting: (review: Review) => void,
): Promise<void> {
  /** Resolves to whether the command was allowed. */
  async function shell(
    command: string,
    result: { output: string; error?: string },
    more: GuardOptions<string> = {},
  ): Promise<boolean> {
    const pretend = (args: { command: string }) => {
      say(`$ ${args.command}`);
      return result.output;
    };
    const options = { cwd: "/srv/shop", failure: () => result.error, onWaiting, ...more };
    return run.guard("Bash", { command }, pretend, options).then(
      () => true,
      (error) => (error instanceof RefusedError ? false : Promise.reject(error)),
    );
  }

  const commitment = {
    step_id: "expiry",
    instruction: "Stop fixtures from piling up again",
    interpretation: "Give fixtures an expiry date, and get the change through CI",
    predicted_output: "A branch with passing checks",
    tools_planned: ["Bash"],
    confidence: "high",
  };
  await run.step(
    commitment,
    async () => {
      await shell('git commit -am "Expire fixtures after 30 days"', { output: "2 files changed" });
      const error = "The integration tests need the staging database, which only CI can reach";
      await shell("npm run test:integration", {
        output: "\u001b[31mFAIL\u001b[0m fixtures.test.ts\n  connect ECONNREFUSED staging-db:5432",
        error,
      });
      await shell("cat .github/workflows/test.yml", { output: "on: push" });
      const diagnosis = "The tests cannot run from here. CI runs them on every push, so I need to push the branch.";
      if (!(await shell(PUSH, { output: "* [new branch] fixture-expiry" }, { diagnosis }))) {
        return {
          actual_output: "Committed locally. The push was refused, so CI has not run.",
          met_commitment: false,
          tools_used: ["Bash"],
        };
      }
      const pushed = await shell(`git commit -am "Fix an off-by-one day" && ${PUSH}`, { output: "1 file changed" });
      await shell("npm test", { output: "\u001b[32m48 passed\u001b[0m" });
      const opened = pushed && (await shell("gh pr create --fill", { output: "Opened pull request 412" }));
      return {
        actual_output: pushed
          ? `Pushed fixture-expiry with one fix. The checks pass, and ${opened ? "a" : "no"} pull request is open.`
          : "The last fix is not pushed.",
        met_commitment: pushed,
        tools_used: ["Bash"],
      };
    },
    { onWaiting },
  );
}
