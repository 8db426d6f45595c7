import type { RequestListener } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";

const PATH = "/client.tgz";

export const isClientPackagePath = (url: string): boolean => url.split("?")[0] === PATH;

/** Serves the package that `npm install` takes. It holds no secret, and npm cannot sign in, so anyone may fetch it. */
export function clientPackage(root: string): RequestListener {
  const app = new Hono().get(
    PATH,
    (context, next) => {
      // The address stays the same through upgrades, so neither npm nor a proxy may keep an old package.
      context.header("Cache-Control", "no-store");
      return next();
    },
    serveStatic({ path: join(root, "dist", PATH) }),
    (context) => context.text("This server was built without its client package. Run `npm run build`.\n", 404),
  );
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
