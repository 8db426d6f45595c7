"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { ErasureInput } from "@/lib/contract/audit";
import type { Channel } from "@/lib/contract/channels";
import type { InstructionInput } from "@/lib/contract/contexts";
import type { GroupRoles, Invitation, InviteInput } from "@/lib/contract/members";
import type { Policy, PolicyPreview, Rule, Trial } from "@/lib/contract/policy";
import type { CredentialKind, Issued, Project, ProjectInput, Role } from "@/lib/contract/projects";
import type { DecisionInput, ReviewStatus } from "@/lib/contract/reviews";
import type { RunControl } from "@/lib/contract/runs";
import type { Receipt } from "@/lib/contract/tickets";
import { ApiError, unreachable } from "./api";
import { goToSignIn } from "./sign-in";
import { useProject } from "./viewer";

export type ActionResult<Data> = { ok: true; data: Data } | { ok: false; code: string; detail: string };

/** A decision whose edits are still JSON text, which no number is rounded in. */
export type Answer = Omit<DecisionInput, "edits"> & { edits_json?: string };

export type CommandTrial = { command: string; cwd?: string; agent?: string; rules: Rule[] };

type Action<Args extends unknown[], Data = unknown> = (project: string, ...args: Args) => Promise<ActionResult<Data>>;

/** The server actions, which the layout hands down so that components need not import from `app`. */
export type Actions = {
  signOut: Action<[]>;
  startDemo: Action<[], string>;
  decide: Action<[id: string, answer: Answer], ReviewStatus>;
  renew: Action<[id: string], string>;
  controlRun: Action<[run: string, control: RunControl]>;
  createTicket: Action<[spec: unknown], Receipt>;
  followTicket: Action<[url: string], string>;
  deleteTicket: Action<[id: string]>;
  writeHandoff: Action<[handoff: unknown]>;
  addInstruction: Action<[context: string, input: InstructionInput]>;
  removeInstruction: Action<[context: string, id: string]>;
  pruneSnapshots: Action<[context: string]>;
  deleteContext: Action<[context: string]>;
  revokeGrant: Action<[id: string]>;
  adoptGrant: Action<[id: string]>;
  savePolicy: Action<[policy: Policy]>;
  previewPolicy: Action<[policy: Policy], PolicyPreview>;
  tryCommand: Action<[trial: CommandTrial], Trial>;
  createProject: Action<[input: ProjectInput], Project>;
  setBrake: Action<[paused: boolean, keyId: string | null]>;
  erase: Action<[run: string, target: ErasureInput]>;
  setRole: Action<[person: string, role: Role | null]>;
  invite: Action<[input: InviteInput], Invitation>;
  reinvite: Action<[person: string], Invitation>;
  saveGroups: Action<[input: GroupRoles]>;
  createChannel: Action<[input: unknown], Channel>;
  removeChannel: Action<[id: string]>;
  testChannel: Action<[id: string], { sent: boolean; error: string | null }>;
  retryDelivery: Action<[id: string]>;
  createCredential: Action<[kind: CredentialKind, name: string], Issued>;
  rotateCredential: Action<[kind: CredentialKind, id: string], Issued>;
  revokeCredential: Action<[kind: CredentialKind, id: string]>;
};

export const ActionsContext = createContext<Actions | null>(null);

type ArgsOf<Name extends keyof Actions> = Actions[Name] extends Action<infer Args> ? Args : never;
type DataOf<Name extends keyof Actions> = Extract<Awaited<ReturnType<Actions[Name]>>, { ok: true }>["data"];

/** Stays pending until the screen has re-read what it shows, whether the action worked or not. */
export function useAction<Name extends keyof Actions>(
  name: Name,
  options: { onSuccess?: (data: DataOf<Name>) => void } = {},
) {
  const action = use(ActionsContext)?.[name] as unknown as Action<ArgsOf<Name>, DataOf<Name>>;
  const project = useProject();
  const client = useQueryClient();
  const mutation = useMutation({
    async mutationFn(args: ArgsOf<Name>) {
      const result = await action(project, ...args).catch(() => Promise.reject(unreachable()));
      if (result.ok) return result.data;
      if (result.code === "unauthenticated") goToSignIn();
      throw new ApiError(result.code, result.detail);
    },
    onSuccess: options.onSuccess,
    onSettled: () => client.invalidateQueries({ queryKey: [project] }),
  });
  return { ...mutation, run: (...args: ArgsOf<Name>) => mutation.mutate(args) };
}
