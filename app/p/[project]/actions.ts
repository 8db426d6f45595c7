"use server";

import { asPerson } from "@/app/_server/action";
import { signOut as endSession } from "@/app/_server/auth";
import { parseInput } from "@/lib/contract/problem";
import { ProjectInput } from "@/lib/contract/projects";
import { removeDemo as remove } from "@/lib/server/demo/remove-demo";
import { startDemo as start } from "@/lib/server/demo/start-demo";
import { createProject as create } from "@/lib/server/projects/create-project";

export async function signOut() {
  return asPerson(async () => void (await endSession({ redirect: false, redirectTo: "/sign-in" })));
}

export async function startDemo() {
  return asPerson(start);
}

export async function removeDemo() {
  return asPerson(remove);
}

export async function createProject(_project: string, input: ProjectInput) {
  return asPerson((ctx) => create(ctx, parseInput(ProjectInput, input)));
}
