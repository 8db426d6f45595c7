import { z } from "zod";
import { Id } from "@/lib/contract/fields";
import type { Actor, Principal } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";

export type Call<Params, Query, Body> = {
  params: Params;
  query: Query;
  body: Body;
  /** Calls back when the caller hangs up, or at once if it has. */
  onHangUp(callback: () => void): void;
  /** Its body has been read. */
  request: Request;
  /** Checks the caller's key, token or session again. */
  reauthenticate(): Promise<Principal>;
};

type Description<Params, Query, Body, Reply> = {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under /api/v1, with parameters in braces. A `{slug}` names the project. */
  path: string;
  summary: string;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** A schema, or the media type of a handler that returns its own Response. */
  reply: z.ZodType<Reply> | string;
  status?: 201;
  /** Its operation answers only after a commit that checks the caller, as the executor's do. */
  alwaysCommits?: true;
};

type Handler<Who, Params, Query, Body, Reply> = {
  handle(ctx: Ctx<Who>, call: Call<Params, Query, Body>): Promise<NoInfer<Reply> | Response>;
};

export type Route = Description<unknown, unknown, unknown, unknown> &
  (
    | ({ scope: "project" } & Handler<Actor, unknown, unknown, unknown, unknown>)
    | ({ scope: "install" } & Handler<Principal, unknown, unknown, unknown, unknown>)
  );

/** A route inside one project: a key's own, or the one that a person names. */
export function route<Params, Query, Body, Reply>(
  definition: Description<Params, Query, Body, Reply> & Handler<Actor, Params, Query, Body, Reply>,
): Route {
  return { ...definition, scope: "project" };
}

/** A route that belongs to no one project. */
export function installRoute<Params, Query, Body, Reply>(
  definition: Description<Params, Query, Body, Reply> & Handler<Principal, Params, Query, Body, Reply>,
): Route {
  return { ...definition, scope: "install" };
}

export const RunParams = z.object({ run: Id });
export const IdParams = z.object({ id: Id });
export const ProjectParams = z.object({ slug: z.string() });
