import type { ActionResult } from "@/lib/client/action-types";
import { Problem } from "@/lib/contract/problem";
import { enterProject } from "@/lib/server/access/enter-project";
import { withStanding } from "@/lib/server/access/standing";
import type { Person } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { toProblem } from "@/lib/server/base/errors";
import { runtime } from "@/lib/server/runtime";
import { auth } from "./auth";

async function signedIn(): Promise<Person> {
  const person = (await auth())?.person;
  if (!person) throw new Problem("unauthenticated", "You were signed out. Sign in again; your draft is kept.");
  return person;
}

/** A refusal is returned, not thrown: Next hides the message of a thrown error from the browser. */
async function asResult<Data>(working: Promise<Data>): Promise<ActionResult<Data>> {
  try {
    return { ok: true, data: await working };
  } catch (error) {
    const { code, detail, errors } = toProblem(runtime(), error).body;
    return { ok: false, code, detail, errors };
  }
}

export function asPerson<Data>(work: (ctx: Ctx<Person>) => Promise<Data>): Promise<ActionResult<Data>> {
  return asResult(withStanding(runtime(), signedIn, work));
}

export function inProject<Data>(slug: string, work: (ctx: Ctx) => Promise<Data>): Promise<ActionResult<Data>> {
  return asResult(
    withStanding(runtime(), async () => enterProject({ ...runtime(), actor: await signedIn() }, slug), work),
  );
}
