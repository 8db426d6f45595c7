import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { paths, REQUEST_PATH_HEADER, safeReturnPath } from "@/lib/addresses/pages";
import { isProblem } from "@/lib/contract/problem";
import { enterProject, projectsOf } from "@/lib/server/access/enter-project";
import type { Person } from "@/lib/server/base/actor";
import { auth } from "./auth";

export type PageProps<Params = object> = {
  params: Promise<{ project: string } & Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
};

export const signedInPerson = cache(async (): Promise<Person> => {
  const session = await auth();
  return session?.person ?? redirect(paths.signIn(safeReturnPath((await headers()).get(REQUEST_PATH_HEADER))));
});

/** Every page calls this for itself: Next renders a page without waiting for its layout. */
export const enterPage = cache(async (slug: string) => {
  const person = await signedInPerson();
  return orNotFound(
    enterProject(person, slug).catch((error) => sendHomeIfRoleless(person).then(() => Promise.reject(error))),
  );
});

/** The home page tells someone with no role at all whom to ask. */
export async function sendHomeIfRoleless(person: Person): Promise<void> {
  if ((await projectsOf(person)).length === 0) redirect("/");
}

export function orNotFound<Value>(loading: Promise<Value>): Promise<Value> {
  return loading.catch((error) => {
    if (isProblem(error) && error.body.status === 404) notFound();
    throw error;
  });
}
