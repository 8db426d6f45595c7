"use client";

import { HydrationBoundary } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";

export function Preloaded({ json, children }: { json: string; children: ReactNode }) {
  return <HydrationBoundary state={useMemo(() => JSON.parse(json), [json])}>{children}</HydrationBoundary>;
}
