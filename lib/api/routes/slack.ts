import { SlackStatus } from "@/lib/contract/slack";
import { getSlackStatus } from "@/lib/server/slack/links";
import { installRoute } from "../route";

export const slackRoutes = [
  installRoute({
    method: "GET",
    path: "/slack",
    summary: "Read the state of the Slack app, and your linked Slack account",
    reply: SlackStatus,
    handle: (ctx) => getSlackStatus(ctx),
  }),
];
