import { Brake } from "@/lib/contract/projects";
import { ResumeInput } from "@/lib/contract/runs";
import { setBrake } from "@/lib/server/run-control/brake";
import { IdParams, ProjectParams, route } from "../route";

export const brakeRoutes = (["pause", "resume"] as const).flatMap((verb) => {
  const paused = verb === "pause";
  const shared = { method: "POST", body: paused ? undefined : ResumeInput, reply: Brake } as const;
  return [
    route({
      ...shared,
      path: `/projects/{slug}/${verb}`,
      summary: `The emergency brake: ${verb} every run of a project`,
      params: ProjectParams,
      handle: (ctx, { body }) => setBrake(ctx, { paused, ...body }),
    }),
    route({
      ...shared,
      path: `/projects/{slug}/keys/{id}/${verb}`,
      summary: `The emergency brake: ${verb} every run of a key`,
      params: ProjectParams.extend(IdParams.shape),
      handle: (ctx, { params, body }) => setBrake(ctx, { paused, keyId: params.id, ...body }),
    }),
  ];
});
