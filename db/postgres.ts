import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Database } from "./database";

const CHANNEL = "holdpoint";

export function openPostgres(url: string): Database {
  const client = postgres(url, { max: 10, connect_timeout: 5, onnotice: () => {} });
  return {
    db: drizzle(client, { casing: "snake_case" }),
    peers: {
      send: (message) => client.notify(CHANNEL, message),
      listen: (onMessage, onConnect) => client.listen(CHANNEL, onMessage, onConnect),
    },
    close: () => client.end({ timeout: 2 }),
  };
}
