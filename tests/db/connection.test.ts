import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { prepared } from "@/db/prepared";
import { projects } from "@/db/schema";
import { setUp } from "../support/api-server";

const nameOf = prepared((db) =>
  db
    .select({ name: projects.name })
    .from(projects)
    .where(eq(projects.pk, sql.placeholder("pk"))),
);

test("a prepared query runs in the transaction that it is given, and a failure rolls everything back", async () => {
  const { db, projectPk: pk } = await setUp();
  const before = await nameOf(db, { pk });
  const renaming = db.inTransaction(async (tx) => {
    await tx.update(projects).set({ name: "Renamed" }).where(eq(projects.pk, pk));
    const seen = await Promise.all([nameOf(tx, { pk }), nameOf(tx, { pk })]);
    throw new Error(seen.map(([{ name }]) => name).join());
  });
  await expect(renaming).rejects.toThrow("Renamed,Renamed");
  expect(await nameOf(db, { pk })).toEqual(before);
});

test("a transaction cannot be nested, or used after its end", async () => {
  const { db } = await setUp();
  await expect(db.inTransaction((tx) => tx.inTransaction(async () => {}))).rejects.toThrow("already open");
  const ended = await db.inTransaction(async (tx) => tx);
  await expect(ended.execute(sql`select 1`)).rejects.toMatchObject({
    cause: { message: expect.stringContaining("has ended") },
  });
});
