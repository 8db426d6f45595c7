import {
  Bot,
  ChartColumn,
  Inbox,
  KeyRound,
  Layers,
  type LucideIcon,
  Route,
  ScrollText,
  Settings,
  SquareKanban,
  UserRound,
} from "lucide-react";
import { paths } from "@/lib/addresses/pages";
import type { Overview } from "@/lib/contract/projects";

/** It belongs to the person and not to the project, so it stands apart from the sections. */
export const ACCOUNT = { name: "Account", icon: UserRound, path: paths.account };

export type Section = {
  name: string;
  icon: LucideIcon;
  path(project: string): string;
  /** Many projects never use it, and it then stands behind the others. */
  usedIf?: "has_tickets" | "has_contexts";
};

export const SECTIONS: Section[] = [
  { name: "Reviews", icon: Inbox, path: paths.queue },
  { name: "Runs", icon: Route, path: paths.runs },
  { name: "Agents", icon: Bot, path: paths.agents },
  { name: "Tickets", icon: SquareKanban, path: paths.tickets, usedIf: "has_tickets" },
  { name: "Contexts", icon: Layers, path: paths.contexts, usedIf: "has_contexts" },
  { name: "Grants", icon: KeyRound, path: paths.grants },
  { name: "Insights", icon: ChartColumn, path: paths.insights },
  { name: "Audit", icon: ScrollText, path: paths.audit },
  { name: "Settings", icon: Settings, path: paths.settings },
];

export function sectionsByUse(overview: Overview | undefined, current: string | undefined) {
  const isUsed = ({ name, usedIf }: Section) => !usedIf || overview?.[usedIf] || name === current;
  return { used: SECTIONS.filter(isUsed), unused: SECTIONS.filter((section) => !isUsed(section)) };
}
