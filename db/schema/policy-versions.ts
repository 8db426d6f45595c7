import { integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Mode } from "@/lib/contract/modes";
import type { StoredPolicy } from "@/lib/contract/policy";
import type { VersionOrigin } from "@/lib/contract/policy-versions";
import { exactJson, timeNow } from "./columns";
import { projectPk } from "./projects";

/** Each policy that a project has had. A project has no rows until its policy first changes. */
export const policyVersions = pgTable(
  "policy_versions",
  {
    projectPk: projectPk(),
    version: integer().notNull(),
    leastMode: text().$type<Mode>().notNull(),
    policy: exactJson<StoredPolicy>().notNull(),
    origin: exactJson<VersionOrigin>().notNull(),
    madeById: text(),
    madeBy: text(),
    createdAt: timeNow(),
  },
  (table) => [primaryKey({ columns: [table.projectPk, table.version] })],
);
