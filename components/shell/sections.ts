import {
  Bot,
  ChartColumn,
  Inbox,
  KeyRound,
  Layers,
  Route,
  ScrollText,
  Settings,
  SquareKanban,
  UserRound,
} from "lucide-react";
import { paths } from "@/lib/addresses/pages";

/** It belongs to the person and not to the project, so it stands apart from the sections. */
export const ACCOUNT = { name: "Account", icon: UserRound, path: paths.account };

export const SECTIONS = [
  { name: "Reviews", icon: Inbox, path: paths.queue },
  { name: "Runs", icon: Route, path: paths.runs },
  { name: "Agents", icon: Bot, path: paths.agents },
  { name: "Tickets", icon: SquareKanban, path: paths.tickets },
  { name: "Contexts", icon: Layers, path: paths.contexts },
  { name: "Grants", icon: KeyRound, path: paths.grants },
  { name: "Insights", icon: ChartColumn, path: paths.insights },
  { name: "Audit", icon: ScrollText, path: paths.audit },
  { name: "Settings", icon: Settings, path: paths.settings },
];
