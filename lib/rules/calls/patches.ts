import { readPatch } from "@/lib/text/patch";
import { deleting, deletingMany, moving, writing } from "./file-access";
import { type Part, risky } from "./part";
import { locate, type Site } from "./site";

const MAX_PATCH_FILES = 5_000;

function changing(from: string | undefined, to: string | undefined, site: Site): Part[] {
  if (!to) return from ? [deleting(from, site, false)] : [];
  return from && from !== to ? moving([from], [to], site) : [writing(to, site)];
}

/** What applying a patch in `site.cwd` does, file by file. Nothing, if it names no file. */
export function patching(text: string, site: Site): Part[] {
  const { files, unreadableLine } = readPatch(text);
  const parts = files.slice(0, MAX_PATCH_FILES).flatMap((file) => {
    const [from, to] = [file.from, file.to].map((name) => name && locate(name, site.cwd, site.home));
    const patch = { ...file, from, to };
    return changing(from, to, site).map((part): Part => ({ ...part, patch }));
  });
  parts.push(...deletingMany(files.filter(({ to }) => !to).length));
  if (files.length > MAX_PATCH_FILES)
    parts.push(risky("unparsable", "Changes too many files to be read with confidence"));
  if (unreadableLine) parts.push(risky("unparsable", `Has a patch whose line ${unreadableLine} cannot be read`));
  return parts;
}
