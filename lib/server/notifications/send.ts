import { and, eq } from "drizzle-orm";
import { channels } from "@/db/schema";
import type { SendResult } from "@/lib/contract/channels";
import type { Services } from "@/lib/server/base/ctx";
import { reportBackgroundError } from "@/lib/server/base/errors";
import { newId } from "@/lib/server/base/tokens";
import { channelTypeNamed } from "@/lib/services/channels";
import type { Message } from "@/lib/services/channels/channel-type";
import { DeliveryError, tryAgain } from "@/lib/services/egress";
import type { JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import type { Notice } from "@/lib/wording/notice";
import { type ChannelRow, destinationOf } from "./destinations";

const SEND_TIMEOUT_MS = 15_000;

/** An error that may be stored. The message of an unforeseen one could quote the notice, so only the log gets it. */
export function toDeliveryError(ctx: Services, thrown: unknown): DeliveryError {
  if (thrown instanceof DeliveryError) return new DeliveryError(oneLine(thrown.message, 400), thrown.advice);
  reportBackgroundError(ctx, thrown);
  return tryAgain("Holdpoint failed to send it. The server's log has the cause.");
}

async function transmit(ctx: Services, channel: ChannelRow, message: Message<JsonObject>, rewriting?: JsonObject) {
  const { settings } = ctx;
  const destination = destinationOf(ctx, channel);
  if (!destination)
    throw new DeliveryError(
      "Its settings cannot be decrypted, because HOLDPOINT_SECRET has changed. Edit the channel and enter them again.",
    );
  const egress = {
    allowPrivate: settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS,
    slackApiUrl: settings.HOLDPOINT_SLACK_API_URL,
    slackApp: ctx.slack,
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  };
  const type = channelTypeNamed(channel.type);
  const address = message.personal?.address;
  const addressed = address === undefined ? destination : type.toPerson?.(destination, address);
  if (!addressed) throw new DeliveryError("This type of channel cannot send to one person.");
  if (!rewriting) return type.send(addressed, message, egress);
  await type.update?.(destination, rewriting, message, egress);
  return rewriting;
}

async function keepResult(ctx: Services, channel: ChannelRow, test: boolean, error?: DeliveryError): Promise<void> {
  const status: SendResult["status"] = !error ? "sent" : error.advice.receipt ? "partly_sent" : "failed";
  const lastResult = { status, error: error?.message ?? null, test, at: new Date().toISOString() };
  const disabled = error ? error.advice.gone || undefined : false;
  // If the destination was edited during the send, the result says nothing of the new one.
  const unchanged = and(eq(channels.pk, channel.pk), eq(channels.encrypted, channel.encrypted));
  if (disabled && channel.personId) await ctx.db.delete(channels).where(unchanged);
  else await ctx.db.update(channels).set({ lastResult, disabled }).where(unchanged);
}

/**
 * Sends a message, or rewrites the one whose receipt is given, and keeps what came of it as the channel's last result.
 * Resolves to the message's receipt, and throws a `DeliveryError` unless it arrived.
 */
export async function sendTo(ctx: Services, channel: ChannelRow, message: Message<JsonObject>, rewriting?: JsonObject) {
  const isTest = message.notice.type === "test";
  const receipt = await transmit(ctx, channel, message, rewriting).catch(async (thrown) => {
    const error = toDeliveryError(ctx, thrown);
    await keepResult(ctx, channel, isTest, error);
    throw error;
  });
  await keepResult(ctx, channel, isTest);
  return receipt;
}

/** Sent at once, past the outbox, so that whoever asked sees what came of it. */
export async function sendTest(ctx: Services, channel: ChannelRow, notice: Notice) {
  try {
    await sendTo(ctx, channel, { id: newId("msg"), notice });
    return { sent: true, error: null };
  } catch (error) {
    if (error instanceof DeliveryError) return { sent: false, error: error.message };
    throw error;
  }
}
