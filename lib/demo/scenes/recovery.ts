import { type Scene, WORKSPACE } from "../stage";

const COMMITMENT = {
  step_id: "integration",
  instruction: "Get the integration tests to pass",
  interpretation: "Run the integration tests, and mend what keeps them from passing.",
};

const TESTS = "npm run test:integration";
const COPIED = { output: "" };

const copy = (table: string) => `cp fixtures/${table}.csv /srv/test-db/seed/${table}.csv`;

/** With a task grant, the second copy passes without a card. */
export const recovery: Scene = {
  details: { agent: "demo-coder", goal: COMMITMENT.instruction, workspace: WORKSPACE },
  async play(stage) {
    async function work() {
      await stage.shell(TESTS, {
        output:
          ' FAIL  checkout.test.js\nError: relation "tax_rates" has no rows\n\n      Tests  3 failed | 9 passed (12)',
        error: "The test database has no tax rates",
      });
      const diagnosis = "The test database loads its rows from /srv/test-db/seed, where two fixtures are missing.";
      const seeded =
        (await stage.shell(copy("tax_rates"), COPIED, { diagnosis })) && (await stage.shell(copy("customers"), COPIED));
      if (seeded) await stage.shell(TESTS, { output: "      Tests  12 passed (12)" });
      await stage.showTree(COMMITMENT.step_id, []);
      const actual_output = seeded
        ? "I loaded the fixtures. The integration tests pass."
        : "The integration tests still fail, since I may not load the fixtures.";
      return { actual_output, met_commitment: seeded };
    }
    await stage.run.step(COMMITMENT, work, { onWaiting: stage.onWaiting });
  },
};
