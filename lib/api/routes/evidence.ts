import { z } from "zod";
import { Capabilities, Evidence, PreviewInput, ReviewEvidence, SightingsInput } from "@/lib/contract/evidence";
import { Id, MAX_INTEGER, queryInteger } from "@/lib/contract/fields";
import { boundEvidence, boundReviewEvidence, getReviewEvidence } from "@/lib/server/evidence/of-review";
import { evidenceOfRun } from "@/lib/server/evidence/of-run";
import { getStepEvidence } from "@/lib/server/steps/get-step";
import { capabilitiesOf, recordPreview, recordSightings } from "@/lib/server/steps/record-sightings";
import { download } from "../replies";
import { IdParams, RunParams, route } from "../route";

const StepParams = RunParams.extend({ step_id: Id });
const Whole = z.object({
  download: z.stringbool().optional().describe("Send all of it as a file, with no list or diff shortened"),
});
const Stored = z.object({ stored: z.array(z.string()).describe("The parts that were kept") });

const asFile = (evidence: Evidence, name: string) =>
  download(JSON.stringify(evidence), `evidence-${name}.json`, "application/json");

export const evidenceRoutes = [
  route({
    method: "GET",
    path: "/runs/{run}/steps/{step_id}/evidence",
    summary: "What was observed of a step's latest attempt, or of an earlier one",
    params: StepParams,
    query: Whole.extend({ attempt: queryInteger(1, MAX_INTEGER).optional() }),
    reply: Evidence,
    async handle(ctx, { params, query }) {
      const evidence = await getStepEvidence(ctx, params.run, params.step_id, query.attempt);
      return query.download ? asFile(evidence, params.step_id) : boundEvidence(evidence);
    },
  }),
  route({
    method: "GET",
    path: "/runs/{run}/evidence",
    summary: "What was observed of a whole run",
    params: RunParams,
    query: Whole,
    reply: Evidence,
    async handle(ctx, { params, query }) {
      const evidence = await evidenceOfRun(ctx, params.run);
      return query.download ? asFile(evidence, params.run) : boundEvidence(evidence);
    },
  }),
  route({
    method: "GET",
    path: "/reviews/{id}/evidence",
    summary: "The evidence as it stood for a review, and what its call would do",
    params: IdParams,
    query: Whole,
    reply: ReviewEvidence,
    async handle(ctx, { params, query }) {
      const evidence = await getReviewEvidence(ctx, params.id);
      return query.download ? asFile(evidence, params.id) : boundReviewEvidence(evidence);
    },
  }),
  route({
    method: "PUT",
    path: "/runs/{run}/steps/{step_id}/sightings",
    summary: "Report a step's changed files, the agent's words and its usage",
    params: StepParams,
    body: SightingsInput,
    reply: Stored,
    handle: (ctx, { params, body }) => recordSightings(ctx, params.run, params.step_id, body),
  }),
  route({
    method: "PUT",
    path: "/reviews/{id}/preview",
    summary: "Report what a held call would do",
    params: IdParams,
    body: PreviewInput,
    reply: Stored,
    handle: (ctx, { params, body }) => recordPreview(ctx, params.id, body),
  }),
  route({
    method: "GET",
    path: "/capabilities",
    summary: "What this server and project take from a newer client",
    reply: Capabilities,
    handle: async (ctx) => capabilitiesOf(ctx.actor),
  }),
];
