// Windows has many spellings for one place. The rules keep one: "/d:/app" for a drive, "/unc:/server/share/app" for a share.
import { posix } from "node:path";

/** The start of a path in the rules' spelling, above which `..` cannot climb. */
export const VOLUME = /^\/(?:[a-z]:|unc:(?:\/[^/]+){0,2})(?=\/|$)/;

/** How Git Bash, WSL and Cygwin name a drive. On Linux these are folders like any other. */
const MOUNTED_DRIVE = /^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/i;
const DRIVE = /^\/?([a-z]):(?=\/|$)/i;
/** A drive of this very machine, reached as a share. */
const OWN_DRIVE = /^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?=\/|$)/i;

const asDrive = (_: string, letter: string) => `/${letter.toLowerCase()}:`;

/** Whether a path is in the rules' spelling for Windows. */
export const isOnWindows = (path: string) => VOLUME.test(path);

/** Gives a path that starts with a drive or a share the rules' spelling. It takes either slash for a separator. */
export function withVolume(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/nul$/i, "/dev/null")
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
    .replace(OWN_DRIVE, asDrive)
    .replace(DRIVE, asDrive)
    .replace(/^\/\/\.\//, "//device/")
    .replace(/^\/\/(?=[^/])/, "/unc:/");
}

export const withoutMount = (path: string) => path.replace(MOUNTED_DRIVE, asDrive);

/** Windows opens `.env` when it is asked for `.env.` or `.env::$DATA`. */
const withPlainNames = (path: string) => path.replace(/::\$\w+(?=\/|$)/g, "").replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, "");

/** Where a path leads on Windows. Nothing if that depends on the current folder of another drive, as `E:notes` does. */
export function resolveOnWindows(path: string, cwd: string): string | undefined {
  const current = VOLUME.exec(cwd)?.[0] ?? "";
  const drive = /^([a-z]):(?=[^\\/])/i.exec(path)?.[1];
  if (drive && asDrive("", drive) !== current) return undefined;
  const spelt = /^\\(?![\\/])/.test(path)
    ? current + withVolume(path)
    : withVolume(drive ? `./${path.slice(2)}` : path);
  const whole = spelt.startsWith("/") ? spelt : `${cwd}/${spelt}`;
  const volume = VOLUME.exec(whole)?.[0];
  if (!volume) return withPlainNames(withoutMount(posix.resolve(whole)));
  return volume + withPlainNames(posix.resolve("/", whole.slice(volume.length))).replace(/^\/$/, "");
}

/** The other ways in which a shell on Windows writes a path that is in the rules' spelling. */
export function otherSpellings(path: string): string[] {
  if (path.startsWith("/unc:/")) return [path.slice("/unc:".length), shownOnWindows(path)];
  if (!isOnWindows(path)) return [];
  const mounted = path.replace(":", "");
  return [mounted, `/mnt${mounted}`, `/cygdrive${mounted}`, shownOnWindows(path)];
}

/** A path as people write it: "D:/app" or "//server/share". Any other path stays as it is. */
export const shownOnWindows = (path: string) =>
  path.replace(/^\/unc:(?=\/)/, "/").replace(/^\/([a-z]):(\/|$)/, (_, letter: string) => `${letter.toUpperCase()}:/`);

/** The folders that Windows's usual variables name, by the variable's name in upper case. */
export function windowsVariables(home: string): Map<string, string> {
  const [local, programs] = [`${home}/AppData/Local`, "/c:/Program Files"];
  return new Map(
    Object.entries({
      HOME: home,
      USERPROFILE: home,
      TEMP: `${local}/Temp`,
      TMP: `${local}/Temp`,
      LOCALAPPDATA: local,
      APPDATA: `${home}/AppData/Roaming`,
      ONEDRIVE: `${home}/OneDrive`,
      PUBLIC: "/c:/Users/Public",
      SYSTEMDRIVE: "/c:",
      SYSTEMROOT: "/c:/Windows",
      WINDIR: "/c:/Windows",
      PROGRAMFILES: programs,
      PROGRAMW6432: programs,
      "PROGRAMFILES(X86)": `${programs} (x86)`,
      PROGRAMDATA: "/c:/ProgramData",
      ALLUSERSPROFILE: "/c:/ProgramData",
    }),
  );
}

const LEADING_VARIABLE = /^(?:%([\w()]+)%|\$env:(\w+)|\$\{env:([\w()]+)\})/i;

/** Fills in a leading `%TEMP%` or `$env:TEMP`. Nothing if the variable is not one of the usual ones. */
export function withVariable(path: string, home: string): string | undefined {
  const [source, ...names] = LEADING_VARIABLE.exec(path) ?? [];
  if (!source) return path;
  const folder = windowsVariables(home).get(names.join("").toUpperCase());
  return folder && folder + path.slice(source.length);
}
