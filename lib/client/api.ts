"use client";

import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Page } from "@/lib/contract/fields";
import { parseExact } from "@/lib/text/json";
import { goToSignIn } from "./leave-page";
import { apiUrl, keyOf, type Resource } from "./resources";
import { useProject } from "./viewer";

const TIMEOUT_MS = 15_000;

/** What is wrong with one field of an input. `path` is dotted, as in "rules.8.command". */
export type FieldError = { path: string; message: string };

export class ApiError extends Error {
  /** Sends the action again. Set where that could help. */
  retry?: () => void;

  constructor(
    readonly code: string,
    detail: string,
    readonly fieldErrors: FieldError[] = [],
  ) {
    super(detail);
  }
}

export const unreachable = () => new ApiError("unreachable", "The server did not answer.");

export const hasCode = (error: unknown, ...codes: string[]) => error instanceof ApiError && codes.includes(error.code);

export async function fetchJson<Data>(url: string): Promise<Data> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => undefined);
  const body = await response
    ?.text()
    .then((text) => parseExact(text) as Data & { code?: string; detail: string })
    .catch(() => undefined);
  if (response?.status === 401) goToSignIn();
  if (response?.ok && body) return body;
  throw body?.code ? new ApiError(body.code, body.detail) : unreachable();
}

type Options = { enabled?: boolean; keepPrevious?: boolean };

/** For what no live update announces. */
type Polling = { pollMs?: number };

export function useResource<Data>(resource: Resource<Data>, { enabled, keepPrevious, pollMs }: Options & Polling = {}) {
  const project = useProject();
  return useQuery({
    queryKey: keyOf(project, resource),
    queryFn: () => fetchJson<Data>(apiUrl(project, resource.path)),
    enabled,
    refetchInterval: pollMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

export function usePages<Data extends Page<unknown>>(
  resource: Resource<Data>,
  { enabled, keepPrevious }: Options = {},
) {
  const project = useProject();
  const query = useInfiniteQuery({
    queryKey: keyOf(project, resource),
    queryFn: ({ pageParam }) => fetchJson<Data>(apiUrl(project, resource.path, { cursor: pageParam })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
  const items = useMemo((): Data["items"] | undefined => query.data?.pages.flatMap((page) => page.items), [query.data]);
  return { query, items };
}
