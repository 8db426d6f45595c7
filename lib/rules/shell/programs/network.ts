import { posix } from "node:path";
import { destroyedBy } from "@/lib/rules/calls/requests";
import type { Invocation } from "../invocation";
import { transfer } from "./files";
import { type Family, read, risk } from "./table";

const LOOPBACK = /^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])?(:\d+)?(\/|$)/;
const METADATA_SERVICE = /169\.254\.169\.254|metadata\.google\.internal/;

/** A request that changes something is risky, unless it goes to a server on this machine and destroys nothing in bulk. */
export function request(cmd: Invocation, urls: string[], method: string, bodies: string[] = []): void {
  for (const part of destroyedBy({ method, urls, bodies, isRepeated: cmd.frame.repeats })) cmd.add(part);
  cmd.output.downloaded = true;
  if (urls.some((url) => METADATA_SERVICE.test(url)))
    cmd.risky("secrets", "Asks the cloud's metadata service, which hands out credentials");
  cmd.reads(...urls.filter((url) => url.startsWith("file://")).map((url) => url.slice(7)));
  const remote = urls.find((url) => !LOOPBACK.test(url));
  if (/^(GET|HEAD|OPTIONS)$/i.test(method)) cmd.read();
  else if (urls.length > 0 && remote === undefined) cmd.add({ class: "change" });
  else
    cmd.risky(
      "remote",
      `Sends a ${method.toUpperCase()} request to ${/^(?:\w+:\/\/)?(?:[^/@]*@)?([^/?#]*)/.exec(remote ?? "")?.[1] || "a server"}`,
    );
}

/** What is known of the text in a file that is sent, where "-" is the command's input. */
const textOf = (cmd: Invocation, file: string) =>
  (file === "-" ? cmd.frame.stdin : cmd.walk.files.get(cmd.paths(file)[0] ?? ""))?.text ?? "";

function download(cmd: Invocation, file: string): void {
  if (file === "-") return;
  cmd.writes(file);
  cmd.fills(file, { downloaded: true });
}

const CURL_BODY = "-d --data --data-raw --data-binary --data-urlencode --data-ascii --json -F --form --form-string";
const CURL_VALUED = `${CURL_BODY} -X --request -T --upload-file -o --output -H --header -u --user -A --user-agent -b --cookie -c --cookie-jar -e -w --write-out -m --max-time --connect-timeout --retry --retry-delay -D --dump-header -K --config -x --proxy --url -r --output-dir --unix-socket --resolve --cacert`;

function curl(cmd: Invocation): void {
  const options = cmd.options(CURL_VALUED);
  const urls = [...options.operands, ...options.values("--url")];
  const sends = options.has(CURL_BODY) && !options.has("-G --get");
  if (options.has("-K --config --unix-socket --resolve --connect-to"))
    cmd.risky("remote", "Makes a request whose destination is set elsewhere");
  request(
    cmd,
    urls,
    options.has("-T --upload-file")
      ? "PUT"
      : sends && /^(GET)?$/i.test(options.value("-X --request") ?? "")
        ? "POST"
        : (options.value("-X --request") ?? "GET"),
    [
      ...options.values(CURL_BODY).map((body) => {
        const file = /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(body)?.[1];
        return file === undefined ? body : textOf(cmd, file);
      }),
      ...options.values("-T --upload-file").map((file) => textOf(cmd, file)),
    ],
  );
  cmd.reads(
    ...options.values("-T --upload-file"),
    ...options.values(`${CURL_BODY} -H --header`).flatMap((value) => /^(?:[\w-]*=?)[@<]([^;]+)/.exec(value)?.[1] ?? []),
  );
  const folder = options.value("--output-dir") ?? ".";
  const named = options.has("-O --remote-name") ? urls.map((url) => posix.join(folder, posix.basename(url))) : [];
  for (const file of [...options.values("-o --output -D --dump-header -c --cookie-jar"), ...named]) download(cmd, file);
}

function wget(cmd: Invocation): void {
  const options = cmd.options(
    "-O --output-document -P --directory-prefix -o -T -t --header --method --post-data --post-file --body-data --body-file",
  );
  request(
    cmd,
    options.operands,
    options.value("--method") ?? (options.has("--post-data --post-file") ? "POST" : "GET"),
    [
      ...options.values("--post-data --body-data"),
      ...options.values("--post-file --body-file").map((file) => textOf(cmd, file)),
    ],
  );
  cmd.reads(...options.values("--post-file --body-file"));
  if (options.has("--spider")) return;
  const folder = options.value("-P --directory-prefix") ?? ".";
  for (const url of options.operands)
    download(cmd, options.value("-O --output-document") ?? posix.join(folder, posix.basename(url)));
}

function httpie(cmd: Invocation): void {
  const { operands } = cmd.options("-a --auth -o --output");
  const method = /^[A-Z]+$/i.test(operands[0] ?? "") && operands[0] !== "localhost" ? operands.shift() : undefined;
  const [url = "", ...items] = operands;
  request(cmd, [url], method ?? (cmd.frame.stdin || items.some((item) => /[^=]=(?!=)|@/.test(item)) ? "POST" : "GET"), [
    ...items,
    textOf(cmd, "-"),
  ]);
}

function rsync(cmd: Invocation): void {
  const options = cmd.options("-e --rsh --exclude --include --filter -f");
  const [target = ".", sources] = [options.operands.at(-1), options.operands.slice(0, -1)];
  if (options.operands.some((operand) => /^[^/]*:/.test(operand)) || options.has("-e --rsh"))
    return cmd.risky("remote", "Copies files to or from another machine");
  if (options.has("-n --dry-run")) return cmd.read();
  transfer(cmd, sources, target, !options.has("--ignore-existing"));
  cmd.reads(...sources);
  if (options.names.some((name) => name.startsWith("--del"))) cmd.deletes([target], true);
  if (options.has("--remove-source-files")) cmd.deletes(sources, true);
}

export const network: Family = {
  curl,
  wget,
  "http https xh": httpie,
  rsync,
  "ssh mosh": risk("remote", "Runs commands on another machine"),
  "scp sftp ftp lftp rclone": risk("remote", "Copies files to or from another machine"),
  "nc ncat netcat": (cmd) =>
    cmd.options("-w").has("-z") && !cmd.options("-w").has("-e -c")
      ? cmd.read()
      : cmd.risky("remote", "Opens a raw network connection"),
  "socat telnet ngrok cloudflared nmap": risk("remote", "Opens a connection to or from other machines"),
  "mail mailx sendmail mutt": risk("remote", "Sends e-mail"),
  "ping dig nslookup host whois traceroute netstat ss": read,
};
