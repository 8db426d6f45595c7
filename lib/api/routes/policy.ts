import { pageOf } from "@/lib/contract/fields";
import { Policy, PolicyInput, PolicyPreview, RuleDraft, SeenTool, Trial, TrialInput } from "@/lib/contract/policy";
import { adoptGrant, adoptOffer } from "@/lib/server/policy/adopt";
import { draftRuleFor } from "@/lib/server/policy/draft";
import { getPolicy, putPolicy } from "@/lib/server/policy/manage";
import { listSeenTools } from "@/lib/server/policy/seen-tools";
import { previewPolicy, tryCall } from "@/lib/server/policy/try";
import { IdParams, ProjectParams, route } from "../route";

export const policyRoutes = [
  route({
    method: "GET",
    path: "/projects/{slug}/policy",
    summary: "Read a project's policy",
    params: ProjectParams,
    reply: Policy,
    handle: (ctx) => getPolicy(ctx),
  }),
  route({
    method: "PUT",
    path: "/projects/{slug}/policy",
    summary: "Replace a project's policy",
    params: ProjectParams,
    body: PolicyInput,
    reply: Policy,
    handle: (ctx, { body }) => putPolicy(ctx, body),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/policy/try",
    summary: "See the route that a call would take, and why",
    params: ProjectParams,
    body: TrialInput,
    reply: Trial,
    handle: (ctx, { body }) => tryCall(ctx, body),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/policy/preview",
    summary: "See what a policy would have done to recent calls",
    params: ProjectParams,
    body: PolicyInput,
    reply: PolicyPreview,
    handle: (ctx, { body }) => previewPolicy(ctx, body),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/policy/tools",
    summary: "List the tools and arguments of recent calls",
    params: ProjectParams,
    reply: pageOf(SeenTool),
    handle: (ctx) => listSeenTools(ctx),
  }),
  route({
    method: "GET",
    path: "/reviews/{id}/rule",
    summary: "Draft a rule from a review's call, without saving it",
    params: IdParams,
    reply: RuleDraft,
    handle: (ctx, { params }) => draftRuleFor(ctx, params.id),
  }),
  route({
    method: "POST",
    path: "/grants/{id}/rule",
    summary: "Make a standing rule of a grant",
    params: IdParams,
    reply: Policy,
    handle: (ctx, { params }) => adoptGrant(ctx, params.id),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/rule",
    summary: "Make a standing rule of the grant that a review offers",
    params: IdParams,
    reply: Policy,
    handle: (ctx, { params }) => adoptOffer(ctx, params.id),
  }),
];
