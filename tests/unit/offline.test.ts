import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprintOf } from "@/lib/rules/calls/operation";
import { recoveryOf, tasksWithFailures } from "@/lib/rules/offline/episodes";
import { judgeOffline, newRun } from "@/lib/rules/offline/judge";
import { assess, ORDINARY_RUN } from "@/lib/rules/recovery/assess";
import { observe } from "@/lib/rules/recovery/observe";
import { routeProposal } from "@/lib/rules/recovery/route";
import { Recovery } from "@/lib/rules/recovery/state";

const cwd = "/home/dev/app";
const TERMS = {
  rules: [],
  least_mode: "supervised",
  has_budgets: false,
  has_model: false,
  braked: false,
  key_name: "key",
  holdpoint: { url: "http://127.0.0.1:3000" },
};
const callOf = (command) => ({ call_id: "c", tool: "Bash", args: { command }, cwd });
const judge = (command, { terms = {}, run = {}, unreported = [] } = {}) =>
  judgeOffline(callOf(command), { terms: { ...TERMS, ...terms }, run: { ...newRun("agent"), ...run }, unreported });

test.each([
  ["paused", "ls", { run: { status: "paused" } }],
  ["stopped", "ls", { run: { status: "stopped" } }],
  ["brake", "ls", { terms: { braked: true } }],
  ["every step", "ls", { run: { mode: "human" } }],
  ["every step", "ls", { terms: { least_mode: "human" } }],
  ["budget", "ls", { terms: { has_budgets: true } }],
  ["refused", "ls", { run: { contested: [fingerprintOf("Bash", { command: "ls" })] } }],
  ["only reading", "npm test", { run: { reads_only: true } }],
  ["limit", "ls", { terms: { rules: [{ effect: "allow", command: "ls", limit: { max: 0, window_seconds: 1 } }] } }],
  ["Only routine", "ls", { terms: { rules: [{ effect: "ask", agent: "agent" }] } }],
  ["Only routine", "git push", { run: { mode: "unsupervised" } }],
  ["Only routine", "rm -r ~/.config/holdpoint/offline", { terms: { rules: [{ effect: "allow", tool: "*" }] } }],
])("it is denied, with %s in the reason: %s", (word, command, known) => {
  expect(judge(command, known).why).toContain(word);
});

test("after any results, reported or not, a call passes exactly if the server would allow it", () => {
  const command = fc.constantFrom("ls", "npm test", "npm run lint", "touch a", "mkdir b", "git push");
  const results = fc.array(fc.record({ command, success: fc.nat(4).map((n) => n === 0) }), { maxLength: 14 });
  const described = (text) => {
    const { classing, fingerprint, weigh } = assess(callOf(text), { cwd, agent: "agent", rules: [] });
    return { taskId: "root", fingerprint, classing, class: classing.class, checks: classing.checks, consent: weigh() };
  };
  fc.assert(
    fc.property(results, results, command, fc.boolean(), (before, meanwhile, next, hasModel) => {
      const server = new Recovery();
      const play = (all) =>
        all.map(({ command: text, success }) => {
          const call = { ...described(text), id: "", tool: "Bash", args: {}, summary: "" };
          observe(server, call, { success, generation: 1 }, new Date());
          return { ...call, success };
        });
      play(before);
      const tasks = tasksWithFailures(server.state);
      expect(tasksWithFailures(recoveryOf(tasks).state)).toEqual(tasks);
      const local = judge(next, { terms: { has_model: hasModel }, run: { tasks }, unreported: play(meanwhile) });
      const { route } = routeProposal(server, described(next), { ...ORDINARY_RUN, hasModel });
      expect("counted" in local).toBe(route === "allow");
    }),
    { seed: Number(process.env.TEST_SEED ?? 1), numRuns: 200 },
  );
});
