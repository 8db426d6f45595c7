import { DemoRemoved } from "@/lib/contract/demo";
import { NewKey } from "@/lib/contract/projects";
import { removeDemo } from "@/lib/server/demo/remove-demo";
import { prepareDemo } from "@/lib/server/demo/start-demo";
import { installRoute } from "../route";
import { asKey } from "./access";

export const demoRoutes = [
  installRoute({
    method: "POST",
    path: "/demo/keys",
    summary: "Prepare the demo's project, and create a key with which to play the demo",
    reply: NewKey,
    status: 201,
    handle: (ctx) => prepareDemo(ctx).then(asKey),
  }),
  installRoute({
    method: "DELETE",
    path: "/demo",
    summary: "End the demo, and delete what it made",
    reply: DemoRemoved,
    handle: (ctx) => removeDemo(ctx),
  }),
];
