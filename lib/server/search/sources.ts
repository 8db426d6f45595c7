import type { SEARCHED_TEXT } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { SearchType } from "@/lib/contract/search";

export type Place = { runId: string; id: string; position: number };

/** A table that is searched. `at`, `runPk`, `id`, `title` and `position` are SQL expressions over one of its rows. */
export type Source = {
  table: keyof typeof SEARCHED_TEXT;
  at: string;
  runPk: string;
  id: string;
  title: string;
  position?: string;
  /** Whether its rows name their project, and its index by time starts with that. */
  hasProject: boolean;
  path(project: string, place: Place): string;
};

const USUAL = { at: "created_at", runPk: "run_pk", id: "id", title: "title" };

export const SOURCES: Record<SearchType, Source> = {
  run: { ...USUAL, table: "runs", runPk: "pk", hasProject: true, path: (project, { id }) => paths.run(project, id) },
  step: {
    ...USUAL,
    table: "attempts",
    at: "started_at",
    id: "step_id",
    position: "position",
    hasProject: false,
    path: (project, { runId, position }) => paths.attempt(project, runId, position),
  },
  call: {
    ...USUAL,
    table: "calls",
    title: "trim(tool || ' ' || summary)",
    hasProject: false,
    path: (project, { runId, id }) => paths.call(project, runId, id),
  },
  review: { ...USUAL, table: "reviews", hasProject: true, path: (_, { id }) => paths.review(id) },
};
