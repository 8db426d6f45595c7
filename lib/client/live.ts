"use client";

import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { Topic } from "./resources";
import { joinStream, SILENCE_MS } from "./shared-stream";
import { useProject } from "./viewer";

const POLL_MS = 3_000;
/** A reconnect within this time is not worth a warning. */
const GRACE_MS = 4_000;

/** One re-read of a topic at a time, and always one after its last change. */
function createRefresher(client: QueryClient, project: string) {
  const wantedAgain = new Map<string, boolean>();
  return async function refresh(topic?: Topic) {
    const name = topic ?? "";
    const underWay = wantedAgain.has(name);
    wantedAgain.set(name, true);
    if (underWay) return;
    while (wantedAgain.get(name)) {
      wantedAgain.set(name, false);
      await client.invalidateQueries({
        queryKey: topic ? [project, topic] : [project],
        predicate: ({ queryKey }) => queryKey[1] !== "none",
      });
      if (topic !== "reviews") await new Promise((resolve) => setTimeout(resolve, 250));
    }
    wantedAgain.delete(name);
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
      if (!wasLive || message.update.access) return void refresh();
      const changes = message.update.projects[project];
      if (!changes) return;
      if (changes.reviews) void refresh("reviews");
      for (const run of changes.runs) void refresh(`run:${run}`);
      void refresh("project");
    }, leave.signal);

    const poll = setInterval(() => {
      if (Date.now() < trustedUntil) return;
      if (Date.now() > warnAt) setState("lost");
      void refresh();
    }, POLL_MS);
    return () => {
      leave.abort();
      clearInterval(poll);
    };
  }, [client, project, router]);

  return state;
}
