import { once } from "node:events";
import { createServer, request } from "node:http";

/** An HTTP server on loopback that the test answers itself. */
export async function localServer(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Passes a request on to `target`, and hands the reply to `onReply`. */
export function forward(target, incoming, onReply) {
  const outgoing = request(
    new URL(incoming.url, target),
    { method: incoming.method, headers: incoming.headers },
    onReply,
  );
  outgoing.on("error", () => incoming.destroy());
  return incoming.pipe(outgoing);
}

export async function freePort() {
  const probe = await localServer(() => {});
  probe.close();
  return Number(new URL(probe.url).port);
}
