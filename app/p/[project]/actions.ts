"use server";

import { asPerson } from "@/app/_server/action";
import { signOut as endSession } from "@/app/_server/auth";
import { startDemo as start } from "@/lib/server/demo/start-demo";

export async function signOut() {
  return asPerson(async () => void (await endSession({ redirect: false, redirectTo: "/sign-in" })));
}

export async function startDemo() {
  return asPerson(start);
}
