import { createHash, randomBytes } from "node:crypto";
import { digesting } from "@/lib/text/digest";
import { atOnce } from "@/lib/text/steps";

export const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString("hex")}`;

export const newSecret = (prefix: string) => `${prefix}_${randomBytes(24).toString("hex")}`;

export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** Equal for equal content, in whatever order its keys came. */
export const digest = (content: unknown) => atOnce(digesting(content));
