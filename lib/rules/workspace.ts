import { posix } from "node:path";
import { isOnWindows, resolveOnWindows, VOLUME, withVolume } from "./windows-paths";

const SYSTEM_TREE =
  /^\/(bin|boot|dev|etc|lib|lib32|lib64|proc|run|sbin|sys|system|library|windows|program files[^/]*|private\/etc|usr\/(local\/)?(bin|sbin|lib|share|include|etc))(\/|$)/i;
const SHARED_FOLDER =
  /^\/(|home|users|root|usr|usr\/local|var|var\/(lib|log|tmp|root)|opt|srv|mnt|media|tmp|volumes|applications|private(\/(tmp|var))?|(home|users|var\/home)\/[^/]+)$/i;
const WINDOWS_SYSTEM_TREE =
  /^\/(windows|program files[^/]*|progra~\d|programdata|\$recycle\.bin|system volume information|recovery|boot)(\/|$)/i;
const WINDOWS_SHARED_FOLDER = /^\/(temp|users\/[^/]+\/(onedrive[^/]*|appdata(\/[^/]+|\/local\/temp)?))$/i;

/** A Windows path in the same form as the others: "C:\\a\\b" is "/c:/a/b". */
export function toPosix(path: string): string {
  return /^([a-z]:[\\/]|\\\\[^\\/])/i.test(path) ? withVolume(path) : path;
}

const IN_HOME = /^(?:\/root|(?:\/[a-z]:|\/mnt\/[a-z]|\/var)?\/(?:home|users)\/[^/]+)\/(.+)/i;
const PERSONAL = /^(\.|(bin|library|appdata(?!\/local\/temp\/))(\/|$)|(desktop|documents|downloads)$)/i;

/** A run may be started in ~/.config, but does not reach it just because git has it. Harnesses keep worktrees in such places. */
export function canBeCheckout(path: string): boolean {
  const inHome = IN_HOME.exec(path)?.[1] ?? "";
  const isPersonal = PERSONAL.test(inHome) && !/worktrees?\/./i.test(inHome);
  return canBeWorkspace(path) && !isPersonal && path !== "/opt/homebrew";
}

/** Whether a folder is narrow enough to count as a workspace, in which changes are routine. */
export function canBeWorkspace(folder: string): boolean {
  const spelt = toPosix(folder);
  if (!spelt.startsWith("/")) return false;
  const whole = (isOnWindows(spelt) && resolveOnWindows(spelt, "/")) || posix.resolve(spelt);
  const volume = (VOLUME.exec(whole) ?? /^\/mnt\/[a-z](?=\/|$)|^\/[a-z](?=\/(Users|Windows)(\/|$))/.exec(whole))?.[0];
  const path = whole.slice(volume?.length) || "/";
  if (SHARED_FOLDER.test(path)) return false;
  // C:\dev is an ordinary folder. What lies behind \\wsl$ is Linux.
  if (!volume || /^\/unc:\/wsl[$.]/i.test(volume)) return !SYSTEM_TREE.test(path);
  return !WINDOWS_SYSTEM_TREE.test(path) && !WINDOWS_SHARED_FOLDER.test(path);
}
