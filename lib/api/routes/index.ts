import type { Route } from "../route";
import { accessRoutes } from "./access";
import { accountRoutes } from "./account";
import { agentRoutes } from "./agents";
import { auditRoutes } from "./audit";
import { brakeRoutes } from "./brake";
import { callRoutes } from "./calls";
import { collaborationRoutes } from "./collaboration";
import { contextRoutes } from "./contexts";
import { dashboardRoutes } from "./dashboard";
import { demoRoutes } from "./demo";
import { evidenceRoutes } from "./evidence";
import { gateRoutes } from "./gates";
import { mcpRoute } from "./mcp";
import { messageRoutes } from "./messages";
import { offlineRoutes } from "./offline";
import { policyRoutes } from "./policy";
import { policyVersionRoutes } from "./policy-versions";
import { reviewRoutes } from "./reviews";
import { runRoutes } from "./runs";
import { slackRoutes } from "./slack";
import { stepRoutes } from "./steps";
import { teamRoutes } from "./team";
import { ticketRoutes } from "./tickets";

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...messageRoutes,
  ...stepRoutes,
  ...reviewRoutes,
  ...collaborationRoutes,
  ...callRoutes,
  ...offlineRoutes,
  ...evidenceRoutes,
  ...gateRoutes,
  ...ticketRoutes,
  ...contextRoutes,
  mcpRoute,
  ...policyRoutes,
  ...policyVersionRoutes,
  ...accessRoutes,
  ...agentRoutes,
  ...accountRoutes,
  ...teamRoutes,
  ...slackRoutes,
  ...brakeRoutes,
  ...auditRoutes,
  ...dashboardRoutes,
  ...demoRoutes,
];
