import type { z } from "zod";
import type { Call } from "@/lib/api/route";
import type { Ctx } from "@/lib/server/base/ctx";

export type McpTool<Input = unknown> = {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  readOnly?: boolean;
  destructive?: boolean;
  /** A second call with the same input changes nothing more. */
  idempotent?: boolean;
  /** It reaches outside Holdpoint, on a server that has a GitHub token. */
  usesGitHub?: boolean;
  call(ctx: Ctx, input: Input, request: Call<unknown, unknown, unknown>): Promise<object>;
};

export const mcpTool = <Input>(tool: McpTool<Input>): McpTool => tool;
