"use client";

import { createContext, use } from "react";
import { hasRole, type Project, type Role } from "@/lib/contract/projects";

export type Viewer = {
  person: { id: string; name: string; isAdmin: boolean };
  project: Project;
  projects: Project[];
  publicUrl: string;
  sso: boolean;
  /** Once signed out, this person would need a new link. */
  lacksWayBack: boolean;
  github: boolean;
  /** The server's clock, by which deadlines pass. */
  renderedAt: number;
};

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("This component belongs inside a project's layout.");
  return viewer;
}

export const useProject = () => useViewer().project.slug;

/** Only decides what to show. The server checks every action for itself. */
export const useHasRole = (least: Role) => hasRole(useViewer().project.role, least);
