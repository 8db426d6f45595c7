import type postgres from "postgres";

const CHANNEL = "holdpoint";
const PING = "ping";
const PING_EVERY_MS = 4_000;

/** Messages between replicas. A connection can die without a word, so the listener must keep hearing pings, or is replaced. */
export function postgresPeers(client: postgres.Sql, connect: () => postgres.Sql) {
  let listener: postgres.Sql | undefined;
  let watchdog: NodeJS.Timeout | undefined;
  const send = (message: string) => client.notify(CHANNEL, message);

  return {
    send,
    async listen(onMessage: (message: string) => void, onConnect: () => void) {
      let silences = 0;
      const hear = (message: string) => {
        silences = 0;
        if (message !== PING) onMessage(message);
      };
      const open = async () => {
        void listener?.end({ timeout: 0 }).catch(() => {});
        listener = connect();
        await listener.listen(CHANNEL, hear, onConnect);
      };
      await open();
      // A failure here is met by the next round, and the queries that matter report it.
      watchdog = setInterval(
        () => void (++silences % 3 === 0 ? open() : send(PING)).catch(() => {}),
        PING_EVERY_MS,
      ).unref();
    },
    async close() {
      clearInterval(watchdog);
      await listener?.end({ timeout: 0 });
    },
  };
}
