import type { NextRequest } from "next/server";
import { handlers } from "@/app/_server/auth";
import { unpackFlow } from "@/app/_server/sso-flow";

export async function GET(request: NextRequest): Promise<Response> {
  return handlers.GET(request.nextUrl.pathname.includes("/callback/") ? await unpackFlow(request) : request);
}
