"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { Action, Actions } from "./action-types";
import { ApiError, unreachable } from "./api";
import { goToSignIn } from "./sign-in";
import { useProject } from "./viewer";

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
      throw new ApiError(result.code, result.detail, result.errors);
    },
    onSuccess: options.onSuccess,
    onSettled: () => client.invalidateQueries({ queryKey: [project] }),
  });
  return { ...mutation, run: (...args: ArgsOf<Name>) => mutation.mutate(args) };
}
