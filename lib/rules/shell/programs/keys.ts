import { isAmongTests } from "@/lib/rules/calls/irreplaceable";
import { placeOf, shortPath } from "@/lib/rules/calls/site";
import type { Invocation } from "../invocation";
import { type Family, read, showsSecrets, subcommands } from "./table";

/** Long options here have one dash, so they are no bundle of letters. */
const valuesOf = ({ args }: Invocation, option: RegExp) =>
  args.filter((_, index) => option.test(args[index - 1] ?? ""));

/** A key that is made in a temporary folder or for tests is a throwaway. Anywhere else it may take the place of one that is in use. */
function makesKey(cmd: Invocation, files: string[]): void {
  const paths = files.flatMap((file) => cmd.paths(file));
  cmd.writes(...files);
  const isThrowaway = (path: string) => placeOf(path, cmd.site) === "temp" || isAmongTests(shortPath(path, cmd.site));
  if (paths.length === 0 || !paths.every(isThrowaway)) showsSecrets(cmd);
}

const OUTPUT = /^-(out|keyout)$/;

export const keys: Family = {
  "ssh-keygen": (cmd) => {
    const options = cmd.options("-f -t -b -C -N -P -E -F -R");
    if (options.has("-l -F") && !options.has("-R")) cmd.read();
    else makesKey(cmd, options.hasOnly("-f -t -b -C -N -q") ? options.values("-f") : []);
  },
  "age-keygen": (cmd) => makesKey(cmd, cmd.options("-o --output").values("-o --output")),
  keytool: (cmd) =>
    /^-(list|printcert|help)$/.test(cmd.args.find((arg) => arg !== "-v") ?? "-help")
      ? cmd.read()
      : makesKey(cmd, valuesOf(cmd, /^-(dest)?keystore$/)),
  openssl: subcommands(
    {
      "x509 s_client verify dgst sha256 rand": (cmd) => cmd.writes(...valuesOf(cmd, OUTPUT)),
      "version list": read,
      "genrsa genpkey ecparam req": (cmd) => makesKey(cmd, valuesOf(cmd, OUTPUT)),
    },
    {
      otherwise: (cmd) => {
        cmd.writes(...valuesOf(cmd, OUTPUT));
        showsSecrets(cmd);
      },
    },
  ),
};
