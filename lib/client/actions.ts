"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { createContext, use, useEffect, useRef } from "react";
import { type ActionNotice, dismissNotice, postNotice, releaseNotice } from "./action-notices";
import type { Action, ActionResult, Actions } from "./action-types";
import { wordingOf } from "./action-wording";
import { ApiError, hasCode, unreachable } from "./api";
import { useFreshId } from "./fresh-id";
import { goToSignIn } from "./leave-page";
import { setParams } from "./url-state";
import { useViewer } from "./viewer";

export const ActionsContext = createContext<Actions | null>(null);

type ArgsOf<Name extends keyof Actions> = Actions[Name] extends Action<infer Args> ? Args : never;
type DataOf<Name extends keyof Actions> = Extract<Awaited<ReturnType<Actions[Name]>>, { ok: true }>["data"];

/** Long enough for the actions that wait on GitHub or on a notification channel. */
const TIMEOUT_MS = 30_000;

/** No reply came, so the server may or may not have carried the action out. */
export const isUnconfirmed = (error: unknown) => hasCode(error, "unreachable", "timed_out");

async function replyWithin<Data>(timeoutMs: number, sent: Promise<ActionResult<Data>>): Promise<Data> {
  let timer: ReturnType<typeof setTimeout>;
  const result = await new Promise<ActionResult<Data>>((resolve, reject) => {
    sent.then(resolve, () => reject(unreachable()));
    timer = setTimeout(() => {
      // Next sends one action at a time and cannot cancel one, so a Retry would wait behind the action that hangs.
      // A change of history makes Next stop waiting for it.
      setParams({});
      reject(new ApiError("timed_out", `The server did not answer within ${timeoutMs / 1_000} seconds.`));
    }, timeoutMs);
  }).finally(() => clearTimeout(timer));
  if (result.ok) return result.data;
  throw new ApiError(result.code, result.detail, result.errors);
}

function describeFailure(doing: string, error: Error): string {
  if (isUnconfirmed(error)) return `${doing} may have failed. ${error.message}`;
  // This notice is read after signing in again.
  return `${doing} failed. ${hasCode(error, "unauthenticated") ? "You had been signed out." : error.message}`;
}

type Options<Data> = {
  onSuccess?: (data: Data) => void;
  timeoutMs?: number;
  /** What the action is about, for a notice that is read on another screen. */
  subject?: Pick<ActionNotice, "key" | "link"> & { doing: string };
  /** The caller has nowhere to show `error`, so a failure is listed as a notice at once. */
  showsNoError?: boolean;
};

/**
 * Sends a server action. The caller shows `error` while it is on screen. If it has gone by then, or goes later, the
 * failure becomes a notice that stays until it is dismissed. After a reply the action stays pending until the screen
 * has re-read what it shows.
 */
export function useAction<Name extends keyof Actions>(name: Name, options: Options<DataOf<Name>> = {}) {
  const { onSuccess, timeoutMs = TIMEOUT_MS, subject, showsNoError } = options;
  const action = use(ActionsContext)?.[name] as unknown as Action<ArgsOf<Name>, DataOf<Name>>;
  const { person, project } = useViewer();
  const client = useQueryClient();
  const callerId = useFreshId();
  const wording = wordingOf(name);

  const onScreen = useRef(false);
  /** The notice whose failure the caller is showing, and the latest send, which is the only one that it can show. */
  const shown = useRef<string>(undefined);
  const sends = useRef(0);
  useEffect(() => {
    onScreen.current = true;
    return () => {
      onScreen.current = false;
      if (shown.current) releaseNotice(shown.current);
    };
  }, []);

  const reread = () => client.invalidateQueries({ queryKey: [project.slug] });

  async function send(args: ArgsOf<Name>, link: ActionNotice["link"]): Promise<DataOf<Name>> {
    const turn = ++sends.current;
    const key = subject?.key ?? `${callerId}:${turn}`;
    const doing = subject?.doing ?? wording?.doing ?? "";
    const post = (notice: Pick<ActionNotice, "text" | "held" | "retry" | "unconfirmed">) =>
      wording && postNotice({ key, personId: person.id, link, ...notice });
    forgetFailure();
    post({
      text: `${doing} may have failed. The page was left before the server answered.`,
      held: true,
      unconfirmed: true,
    });
    try {
      const data = await replyWithin(timeoutMs, action(project.slug, ...args));
      dismissNotice(key);
      return data;
    } catch (caught) {
      const error = caught as ApiError;
      const inPlace = onScreen.current && turn === sends.current && !showsNoError;
      const mayRetry = isUnconfirmed(error) || hasCode(error, "internal", "database_away", "rate_limited");
      if (mayRetry) error.retry = () => mutation.mutate(args);
      const retryElsewhere = () => {
        dismissNotice(key);
        // A second failure posts a notice of its own.
        send(args, link).then(reread, reread);
      };
      // A person who is shown that their input was refused either corrects it or gives it up.
      if (inPlace && hasCode(error, "invalid", "conflict")) dismissNotice(key);
      else {
        if (inPlace) shown.current = key;
        const retry = mayRetry && !wording?.needsScreen ? retryElsewhere : undefined;
        post({ text: describeFailure(doing, error), held: inPlace, retry, unconfirmed: isUnconfirmed(error) });
      }
      if (hasCode(error, "unauthenticated")) goToSignIn();
      throw error;
    }
  }

  function forgetFailure() {
    if (shown.current && onScreen.current) dismissNotice(shown.current);
    shown.current = undefined;
  }

  const mutation = useMutation({
    mutationFn: (args: ArgsOf<Name>): Promise<DataOf<Name>> =>
      send(args, subject?.link ?? { href: location.pathname + location.search, label: "Open the page" }),
    onSuccess,
    // A server that did not answer the action may not answer a read either, and the failure must not wait for that.
    onSettled: (_data, error) => (isUnconfirmed(error) ? void reread() : reread()),
  });
  return {
    ...mutation,
    run: (...args: ArgsOf<Name>) => mutation.mutate(args),
    reset() {
      forgetFailure();
      mutation.reset();
    },
  };
}
