import { redirect } from "next/navigation";
import { Doorway } from "@/components/shell/doorway";
import { Button, buttonClass } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { paths } from "@/lib/addresses/pages";
import { findPerson, whomToAsk } from "@/lib/server/people/members";
import { lastProject, signedIn } from "./_server/page";
import { signOutByForm } from "./sign-in/actions";

export default async function Home() {
  const ctx = await signedIn();
  const project = await lastProject(ctx);
  if (project) redirect(paths.queue(project));

  const [admins, person] = await Promise.all([whomToAsk(ctx), findPerson(ctx.db, ctx.actor.id)]);
  const wasRemoved = person.removedFromInstall || person.removedFrom.length > 0;
  return (
    <Doorway title="You have no role yet">
      <p className="wrap-anywhere">
        You are signed in as {person.name}, but are in no project.{wasRemoved && " An admin removed you."}
      </p>
      {person.groupsLeftOut && (
        <p>
          Your identity provider left your groups out, because you are in too many. An admin can map an app role
          instead, or give you a role directly.
        </p>
      )}
      <p className="wrap-anywhere">
        Ask an admin for access: {admins.map(({ name, email }) => (email ? `${name} (${email})` : name)).join(", ")}.
        They can add you by this id:
      </p>
      <CopyBlock text={person.id} />
      <form action={signOutByForm} className="grid gap-2">
        {ctx.settings.HOLDPOINT_OIDC_ISSUER && (
          <>
            <a href={paths.sso("/")} className={buttonClass({ size: "large" })}>
              Sign in again
            </a>
            <a href={paths.sso("/", "another")} className={buttonClass({ size: "large" })}>
              Use another account
            </a>
          </>
        )}
        <Button type="submit" size="large">
          Sign out
        </Button>
      </form>
    </Doorway>
  );
}
