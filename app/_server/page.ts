import { cookies, headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { LAST_PROJECT_COOKIE, paths, REQUEST_PATH_HEADER, safeReturnPath } from "@/lib/addresses/pages";
import { isProblem } from "@/lib/contract/problem";
import { enterProject, projectsOf } from "@/lib/server/access/enter-project";
import type { Person } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { runtime } from "@/lib/server/runtime";
import { auth } from "./auth";

export type PageProps<Params = object> = {
  params: Promise<{ project: string } & Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
};

export const signedIn = cache(async (): Promise<Ctx<Person>> => {
  const session = await auth();
  if (!session) redirect(paths.signIn(safeReturnPath((await headers()).get(REQUEST_PATH_HEADER))));
  return { ...runtime(), actor: session.person };
});

/** Every page calls this for itself: Next renders a page without waiting for its layout. */
export const enterPage = cache(async (slug: string): Promise<Ctx> => {
  const ctx = await signedIn();
  const actor = await orNotFound(
    enterProject(ctx, slug).catch((error) => sendHomeIfRoleless(ctx).then(() => Promise.reject(error))),
  );
  return { ...ctx, actor };
});

/** The home page tells someone with no role at all whom to ask. */
export async function sendHomeIfRoleless(ctx: Ctx<Person>): Promise<void> {
  if ((await projectsOf(ctx)).length === 0) redirect("/");
}

/** The slug of the project that this browser showed last, or else of the person's oldest. */
export async function lastProject(ctx: Ctx<Person>): Promise<string | undefined> {
  const [projects, jar] = [await projectsOf(ctx), await cookies()];
  return (projects.find(({ slug }) => slug === jar.get(LAST_PROJECT_COOKIE)?.value) ?? projects[0])?.slug;
}

export function orNotFound<Value>(loading: Promise<Value>): Promise<Value> {
  return loading.catch((error) => {
    if (isProblem(error) && error.body.status === 404) notFound();
    throw error;
  });
}
