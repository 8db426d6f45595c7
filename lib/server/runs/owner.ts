import { sql } from "drizzle-orm";
import type { RunOwner } from "@/lib/contract/runs";

/** For a query of runs. */
export const runOwner = sql<RunOwner | null>`(select json_build_object('id', p.id, 'name', p.name) from people p where p.id = runs.owner_id)`;
