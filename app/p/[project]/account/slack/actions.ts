"use server";

import { asPerson } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import * as links from "@/lib/server/slack/links";

export async function beginSlackLink(_project: string) {
  return asPerson(links.beginSlackLink);
}

export async function confirmSlackLink(_project: string, userId: string) {
  return asPerson((ctx) => links.confirmSlackLink(ctx, parseInput(Id, userId)));
}

export async function unlinkSlack(_project: string) {
  return asPerson(links.unlinkSlack);
}
