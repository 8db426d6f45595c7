"use client";

import { type Query, type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { Card } from "@/lib/contract/timeline";
import type { Topic } from "./resources";
import { joinStream, SILENCE_MS } from "./shared-stream";
import { useProject } from "./viewer";

const POLL_MS = 3_000;
/** A reconnect within this time is not worth a warning. */
const GRACE_MS = 4_000;

const REST_MS = 250;
/** A card can be megabytes, so changes outside its run, such as a revoked key, re-read it at most this often. */
const CARD_REST_MS = 3_000;

/** One re-read of a topic at a time, and always one after its last change. */
function createRefresher(client: QueryClient, project: string) {
  const wantedAgain = new Map<string, boolean>();
  async function reread(name: string, restMs: number, matches: (query: Query) => boolean) {
    const underWay = wantedAgain.has(name);
    wantedAgain.set(name, true);
    if (underWay) return;
    while (wantedAgain.get(name)) {
      wantedAgain.set(name, false);
      await client.invalidateQueries({ queryKey: [project], predicate: matches });
      if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    wantedAgain.delete(name);
  }
  const runOfCard = ({ queryKey, state }: Query) =>
    queryKey[1] === "reviews" ? (state.data as Partial<Card> | undefined)?.run?.id : undefined;
  return {
    everything: () => reread("", REST_MS, ({ queryKey }) => queryKey[1] !== "none"),
    topic: (topic: Topic) => reread(topic, topic === "reviews" ? 0 : REST_MS, ({ queryKey }) => queryKey[1] === topic),
    /** A card also shows what its run has done since, such as the result of the call that it approved. */
    cardsOf: (run: string) => reread(`cards:${run}`, REST_MS, (query) => runOfCard(query) === run),
    cards: () => reread("cards", CARD_REST_MS, (query) => runOfCard(query) !== undefined),
  };
}

/** Keeps the project's queries fresh: by the stream, or by polling while there is none. */
export function useLiveUpdates(): "connecting" | "live" | "lost" {
  const client = useQueryClient();
  const project = useProject();
  const router = useRouter();
  const [state, setState] = useState<"connecting" | "live" | "lost">("connecting");

  useEffect(() => {
    const leave = new AbortController();
    const refresh = createRefresher(client, project);
    let trustedUntil = 0;
    let warnAt = Date.now() + GRACE_MS;

    joinStream((message) => {
      const wasLive = Date.now() < trustedUntil;
      if ("lost" in message) {
        if (wasLive) warnAt = Date.now() + GRACE_MS;
        trustedUntil = 0;
        return;
      }
      trustedUntil = warnAt = Date.now() + SILENCE_MS;
      setState("live");
      // Whatever happened while there was no stream was never announced.
      // The role is part of what the server rendered.
      if (message.update.access) router.refresh();
      if (!wasLive || message.update.access) return void refresh.everything();
      const changes = message.update.projects[project];
      if (!changes) return;
      for (const run of changes.runs) void refresh.topic(`run:${run}`);
      void refresh.topic("project");
      // The topic of reviews includes every card.
      if (changes.reviews) return void refresh.topic("reviews");
      for (const run of changes.runs) void refresh.cardsOf(run);
      void refresh.cards();
    }, leave.signal);

    const poll = setInterval(() => {
      if (Date.now() < trustedUntil) return;
      if (Date.now() > warnAt) setState("lost");
      void refresh.everything();
    }, POLL_MS);
    return () => {
      leave.abort();
      clearInterval(poll);
    };
  }, [client, project, router]);

  return state;
}
