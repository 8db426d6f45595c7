import type { ActionResult } from "@/lib/client/action-types";
import { Problem } from "@/lib/contract/problem";
import { enterProject } from "@/lib/server/access/enter-project";
import { withStanding } from "@/lib/server/access/standing";
import type { Actor, Person } from "@/lib/server/base/actor";
import { toProblem } from "@/lib/server/base/errors";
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
    const { code, detail, errors } = toProblem(error).body;
    return { ok: false, code, detail, errors };
  }
}

export function asPerson<Data>(work: (person: Person) => Promise<Data>): Promise<ActionResult<Data>> {
  return asResult(withStanding(signedIn, work));
}

export function inProject<Data>(slug: string, work: (actor: Actor) => Promise<Data>): Promise<ActionResult<Data>> {
  return asResult(withStanding(async () => enterProject(await signedIn(), slug), work));
}
