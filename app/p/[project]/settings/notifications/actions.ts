"use server";

import { inProject } from "@/app/_server/action";
import { ChannelChange } from "@/lib/contract/channels";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { ChannelInput } from "@/lib/server/notifications/destinations";
import * as failures from "@/lib/server/notifications/failures";
import * as notifications from "@/lib/server/notifications/manage";

export async function createChannel(project: string, input: unknown) {
  return inProject(project, (ctx) => notifications.createChannel(ctx, parseInput(ChannelInput, input)));
}

export async function changeChannel(project: string, id: string, change: unknown) {
  return inProject(project, (ctx) =>
    notifications.changeChannel(ctx, parseInput(Id, id), parseInput(ChannelChange, change)),
  );
}

export async function removeChannel(project: string, id: string) {
  return inProject(project, (ctx) => notifications.removeChannel(ctx, parseInput(Id, id)));
}

export async function testChannel(project: string, id: string) {
  return inProject(project, (ctx) => notifications.testChannel(ctx, parseInput(Id, id)));
}

export async function retryDelivery(project: string, id: string) {
  return inProject(project, (ctx) => failures.retryDelivery(ctx, parseInput(Id, id)));
}
