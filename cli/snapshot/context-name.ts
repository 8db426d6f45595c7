import { basename } from "node:path";
import { oneLine } from "@/lib/text/plain";

/** The context of a folder, unless another is named. */
export const contextOfFolder = (folder: string) => oneLine(basename(folder), 256) || "default";
