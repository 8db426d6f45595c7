import { posix } from "node:path";

const SYSTEM_TREE =
  /^\/(bin|boot|dev|etc|lib|lib32|lib64|proc|run|sbin|sys|system|library|windows|program files[^/]*|private\/etc|usr\/(local\/)?(bin|sbin|lib|share|include|etc))(\/|$)/i;
const SHARED_FOLDER =
  /^\/(|home|users|root|usr|usr\/local|var|var\/(lib|log|tmp|root)|opt|srv|mnt|media|tmp|volumes|applications|private(\/(tmp|var))?|(home|users|var\/home)\/[^/]+)$/i;

/** A Windows path in the same form as the others: "C:\\a\\b" is "/c:/a/b". */
export function toPosix(path: string): string {
  return /^[a-z]:[\\/]/i.test(path) ? `/${path[0]?.toLowerCase()}${path.slice(1).replaceAll("\\", "/")}` : path;
}

/** Whether a folder is narrow enough to count as a workspace, in which changes are routine. */
export function canBeWorkspace(folder: string): boolean {
  if (!toPosix(folder).startsWith("/")) return false;
  const path = posix.resolve(toPosix(folder)).replace(/^\/([a-z]:|mnt\/[a-z])(\/|$)/, "/");
  return !SYSTEM_TREE.test(path) && !SHARED_FOLDER.test(path);
}
