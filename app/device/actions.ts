"use server";

import { asPerson, inProject } from "@/app/_server/action";
import { TypedCode } from "@/lib/contract/device-login";
import { parseInput } from "@/lib/contract/problem";
import * as logins from "@/lib/server/device-login/answer-login";

export async function findLogin(code: string) {
  return asPerson((ctx) => logins.findLogin(ctx, parseInput(TypedCode, code)));
}

export async function confirmLogin(project: string, code: string) {
  return inProject(project, (ctx) => logins.confirmLogin(ctx, parseInput(TypedCode, code)));
}

export async function refuseLogin(code: string) {
  return asPerson((ctx) => logins.refuseLogin(ctx, parseInput(TypedCode, code)));
}
