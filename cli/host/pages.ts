import { createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import type { RequestListener, Server } from "node:http";
import { join } from "node:path";
import { REQUEST_PATH_HEADER } from "@/lib/addresses/pages";
import type { BodyBudget } from "@/lib/api/body-budget";
import type { Services } from "@/lib/server/base/ctx";
import { admitPageBody } from "./page-bodies";
import { guardPage } from "./page-guard";

/** Starts Next, which answers everything that the API does not. */
export async function startPages(
  services: Services,
  { root, httpServer, dev, bodies }: { root: string; httpServer: Server; dev: boolean; bodies: BodyBudget },
): Promise<RequestListener> {
  if (!dev && !existsSync(join(root, ".next", "BUILD_ID")))
    throw new Error("The dashboard is not built. Run `npm run build`.");
  const { secret, publicUrl, localUrl } = services;
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    AUTH_URL: publicUrl,
    // Otherwise every install would share the key that was baked into the package.
    NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: createHmac("sha256", secret).update("server-actions").digest("base64"),
  });
  const { default: next } = await import("next");
  const { hostname, port } = new URL(localUrl);
  const app = next({ dev, dir: root, hostname, port: Number(port || 80), httpServer, quiet: !dev });
  await app.prepare();
  const handle = app.getRequestHandler();

  return async (request, response) => {
    request.headers[REQUEST_PATH_HEADER] = request.url?.replace(/[?&]_rsc=[^&]*/, "");
    if (!guardPage({ services, dev }, request, response)) return;
    if (await admitPageBody({ services, bodies }, request, response)) void handle(request, response);
  };
}
