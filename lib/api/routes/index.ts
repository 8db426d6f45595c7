import type { Route } from "../route";
import { accessRoutes } from "./access";
import { auditRoutes } from "./audit";
import { callRoutes } from "./calls";
import { dashboardRoutes } from "./dashboard";
import { mcpRoute } from "./mcp";
import { policyRoutes } from "./policy";
import { reviewRoutes } from "./reviews";
import { runRoutes } from "./runs";
import { stepRoutes } from "./steps";
import { teamRoutes } from "./team";

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...stepRoutes,
  ...reviewRoutes,
  ...callRoutes,
  mcpRoute,
  ...policyRoutes,
  ...accessRoutes,
  ...teamRoutes,
  ...auditRoutes,
  ...dashboardRoutes,
];
