import type { ActionResult } from "@/lib/client/action-types";
import { Problem } from "@/lib/contract/problem";
import type { Actor, Person } from "@/lib/server/access/actor";
import { enterProject } from "@/lib/server/access/enter-project";
import { toProblem } from "@/lib/server/errors";
import { auth } from "./auth";

/** A refusal is returned, not thrown: Next hides the message of a thrown error from the browser. */
export async function asPerson<Data>(work: (person: Person) => Promise<Data>): Promise<ActionResult<Data>> {
  try {
    const person = (await auth())?.person;
    if (!person) throw new Problem("unauthenticated", "You were signed out. Sign in again; your draft is kept.");
    return { ok: true, data: await work(person) };
  } catch (error) {
    const { code, detail, errors } = toProblem(error).body;
    return { ok: false, code, detail, errors };
  }
}

export function inProject<Data>(slug: string, work: (actor: Actor) => Promise<Data>): Promise<ActionResult<Data>> {
  return asPerson(async (person) => work(await enterProject(person, slug)));
}
