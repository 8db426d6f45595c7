"use server";

import { asPerson, inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { DeviceInput, NoticeChoice } from "@/lib/contract/personal-notices";
import { parseInput } from "@/lib/contract/problem";
import * as choices from "@/lib/server/notifications/choices";
import * as devices from "@/lib/server/notifications/devices";

export async function chooseNotice(_project: string, choice: unknown) {
  return asPerson((ctx) => choices.chooseNotice(ctx, parseInput(NoticeChoice, choice)));
}

export async function addDevice(_project: string, input: unknown) {
  return asPerson((ctx) => devices.addDevice(ctx, parseInput(DeviceInput, input)));
}

export async function keepDevice(_project: string, id: string) {
  return asPerson((ctx) => devices.keepDevice(ctx, parseInput(Id, id)));
}

export async function removeDevice(_project: string, id: string) {
  return asPerson((ctx) => devices.removeDevice(ctx, parseInput(Id, id)));
}

export async function testDevice(project: string, id: string) {
  return inProject(project, (ctx) => devices.testDevice(ctx, parseInput(Id, id)));
}
