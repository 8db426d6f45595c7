import type { Route } from "../route";
import { accessRoutes } from "./access";
import { dashboardRoutes } from "./dashboard";
import { reviewRoutes } from "./reviews";
import { runRoutes } from "./runs";
import { stepRoutes } from "./steps";

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...stepRoutes,
  ...reviewRoutes,
  ...accessRoutes,
  ...dashboardRoutes,
];
