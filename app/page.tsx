import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { Doorway } from "@/components/shell/doorway";
import { buttonClass } from "@/components/ui/button";
import { LAST_PROJECT_COOKIE, paths } from "@/lib/addresses/pages";
import { whomToAsk } from "@/lib/server/people/members";
import { listProjects } from "@/lib/server/projects/list-projects";
import { signedIn } from "./_server/page";

export default async function Home() {
  const ctx = await signedIn();
  const { items } = await listProjects(ctx);
  const last = (await cookies()).get(LAST_PROJECT_COOKIE)?.value;
  const project = items.find(({ slug }) => slug === last) ?? items[0];
  if (project) redirect(paths.queue(project.slug));

  const { admins, groupsLeftOut } = await whomToAsk(ctx, ctx.actor);
  return (
    <Doorway title="You have no role yet">
      <p>You are signed in as {ctx.actor.name}, but are in no project.</p>
      {groupsLeftOut && (
        <p>
          Your identity provider left your groups out, because you are in too many. An admin can map an app role
          instead, or give you a role directly.
        </p>
      )}
      <p>
        Ask an admin for access: {admins.map(({ name, email }) => (email ? `${name} (${email})` : name)).join(", ")}.
      </p>
      {ctx.settings.HOLDPOINT_OIDC_ISSUER && (
        <a href="/sign-in/sso" className={buttonClass({ size: "large" })}>
          Sign in again
        </a>
      )}
    </Doorway>
  );
}
