import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between a server and its Postgres. `silence` makes the open connections drop all that is sent, and stay open. */
export async function tcpProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const pairs = [];
  const server = createServer((near) => {
    const far = connect(Number(target.port || 5432), target.hostname);
    for (const socket of [near, far]) socket.on("error", () => {});
    near.pipe(far).pipe(near);
    pairs.push([near, far]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    connections: () => pairs.length,
    silence() {
      for (const socket of pairs.flat()) socket.unpipe().resume();
    },
    close() {
      for (const socket of pairs.flat()) socket.destroy();
      server.close();
    },
  };
}
