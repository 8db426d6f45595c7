import type { Route } from "../route";
import { accessRoutes } from "./access";
import { callRoutes } from "./calls";
import { dashboardRoutes } from "./dashboard";
import { policyRoutes } from "./policy";
import { reviewRoutes } from "./reviews";
import { runRoutes } from "./runs";
import { stepRoutes } from "./steps";

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...stepRoutes,
  ...reviewRoutes,
  ...callRoutes,
  ...policyRoutes,
  ...accessRoutes,
  ...dashboardRoutes,
];
