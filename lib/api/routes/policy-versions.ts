import { MAX_INTEGER, pageOf, queryInteger } from "@/lib/contract/fields";
import { Policy } from "@/lib/contract/policy";
import { PastPolicy, PolicyVersion, PushInput, RestoreInput, VersionsQuery } from "@/lib/contract/policy-versions";
import { getVersion, listVersions, pushPolicy, restoreVersion } from "@/lib/server/policy/versions";
import { ProjectParams, route } from "../route";

const VersionParams = ProjectParams.extend({ version: queryInteger(0, MAX_INTEGER) });

export const policyVersionRoutes = [
  route({
    method: "GET",
    path: "/projects/{slug}/policy/versions",
    summary: "List a policy's versions, newest first",
    params: ProjectParams,
    query: VersionsQuery,
    reply: pageOf(PolicyVersion),
    handle: (ctx, { query }) => listVersions(ctx, query),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/policy/versions",
    summary: "Save a file's policy as a new version, with defaults for what it leaves out",
    params: ProjectParams,
    body: PushInput,
    reply: Policy,
    handle: (ctx, { body }) => pushPolicy(ctx, body),
  }),
  route({
    method: "GET",
    path: "/projects/{slug}/policy/versions/{version}",
    summary: "Read a version, and what going back to it would change",
    params: VersionParams,
    reply: PastPolicy,
    handle: (ctx, { params }) => getVersion(ctx, params.version),
  }),
  route({
    method: "POST",
    path: "/projects/{slug}/policy/versions/{version}/restore",
    summary: "Go back to a version, by saving it as a new one",
    params: VersionParams,
    body: RestoreInput,
    reply: Policy,
    handle: (ctx, { params, body }) => restoreVersion(ctx, params.version, body),
  }),
];
