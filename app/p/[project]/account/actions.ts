"use server";

import { asPerson } from "@/app/_server/action";
import { CurrentPassword, PasswordInput, RenameInput } from "@/lib/contract/account";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import * as account from "@/lib/server/people/account";
import { issueLoginLink } from "@/lib/server/people/login-links";
import * as passwords from "@/lib/server/people/passwords";
import { endOwnSessions } from "@/lib/server/people/sessions";

export async function renameSelf(_project: string, name: string) {
  return asPerson((ctx) => account.renameSelf(ctx, parseInput(RenameInput, { name }).name));
}

export async function endSession(_project: string, id: string) {
  return asPerson((ctx) => endOwnSessions(ctx, parseInput(Id, id)));
}

export async function endOtherSessions() {
  return asPerson((ctx) => endOwnSessions(ctx));
}

export async function linkDevice() {
  return asPerson(issueLoginLink);
}

export async function setPassword(_project: string, input: PasswordInput) {
  return asPerson((ctx) => passwords.setPassword(ctx, parseInput(PasswordInput, input)));
}

export async function removePassword(_project: string, current: string | undefined) {
  return asPerson((ctx) => passwords.removePassword(ctx, parseInput(CurrentPassword, current)));
}
