import type { Services } from "@/lib/server/base/ctx";
import { reportBackgroundError } from "@/lib/server/base/errors";
import { createSlackApp } from "@/lib/services/slack/connect";
import { receive } from "./receive";

/** Gives the services their Slack app, and answers Slack. `idle` waits for the clicks that are being handled. */
export function startSlack(services: Services, tokens: { botToken: string; appToken: string }) {
  const { settings, closing, log } = services;
  const { app, listen } = createSlackApp({ ...tokens, apiUrl: settings.HOLDPOINT_SLACK_API_URL, closing });
  const ctx = Object.assign(services, { slack: app });
  const report = (error: unknown) => reportBackgroundError(ctx, error);
  const handling = new Set<Promise<unknown>>();
  listen(
    (envelope) => {
      const job: Promise<unknown> = receive(ctx, envelope)
        .catch(report)
        .finally(() => handling.delete(job));
      handling.add(job);
    },
    (error) => log.warn({ error }, "cannot connect to Slack"),
  ).catch(report);
  return { idle: () => Promise.all(handling) };
}
