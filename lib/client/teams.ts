"use client";

import { useResource } from "./api";
import { resources } from "./resources";
import { useProject } from "./viewer";

/** The project's teams, by name. */
export const useTeams = () => useResource(resources.teams(useProject()));
