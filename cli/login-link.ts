import type { LoginLink } from "@/lib/contract/projects";
import { type ClientOptions, connect } from "./connection";
import { print, printJson } from "./output";

export async function loginLink({ json }: ClientOptions): Promise<void> {
  const link = await connect(["token", "secret"])<LoginLink>("POST", "/login-links");
  if (json) printJson(link);
  else print(link.url);
}
