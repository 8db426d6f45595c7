"use server";

import { inProject } from "@/app/_server/action";
import { parseInput } from "@/lib/contract/problem";
import { TeamInput, TeamName } from "@/lib/contract/teams";
import * as teams from "@/lib/server/teams/manage";

export async function saveTeam(project: string, name: string, input: TeamInput) {
  return inProject(project, (ctx) => teams.putTeam(ctx, parseInput(TeamName, name), parseInput(TeamInput, input)));
}

export async function removeTeam(project: string, name: string) {
  return inProject(project, (ctx) => teams.removeTeam(ctx, parseInput(TeamName, name)));
}
