import type { ReactNode } from "react";
import { enterPage, type PageProps, signedIn } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { Providers } from "@/components/shell/providers";
import { Shell } from "@/components/shell/shell";
import { resources } from "@/lib/client/resources";
import { getOverview } from "@/lib/server/overview/get-overview";
import { getAccount, lacksWayBack } from "@/lib/server/people/account";
import { listProjects } from "@/lib/server/projects/list-projects";
import * as accountActions from "./account/actions";
import * as personalNoticeActions from "./account/notifications/actions";
import * as slackActions from "./account/slack/actions";
import * as shellActions from "./actions";
import * as agentActions from "./agents/actions";
import * as contextActions from "./contexts/actions";
import * as grantActions from "./grants/actions";
import * as reviewActions from "./reviews/actions";
import * as peopleActions from "./reviews/people/actions";
import * as runActions from "./runs/actions";
import * as settingsActions from "./settings/actions";
import * as memberActions from "./settings/members/actions";
import * as notificationActions from "./settings/notifications/actions";
import * as policyActions from "./settings/policy/actions";
import * as teamActions from "./settings/teams/actions";
import * as ticketActions from "./tickets/actions";

export default async function ProjectLayout({ params, children }: Pick<PageProps, "params"> & { children: ReactNode }) {
  const ctx = await enterPage((await params).project);
  const signedInCtx = await signedIn();
  const [{ actor }, person] = [ctx, signedInCtx.actor];
  const [{ items: projects }, overview, account] = await Promise.all([
    listProjects(signedInCtx),
    getOverview(ctx),
    getAccount(ctx),
  ]);
  const { slug, name } = actor.project;
  const viewer = {
    person: { id: person.id, name: person.name, isAdmin: person.isAdmin },
    project: { slug, name, role: actor.type === "person" ? actor.role : "viewer" },
    projects,
    publicUrl: ctx.publicUrl,
    sso: ctx.settings.HOLDPOINT_OIDC_ISSUER !== undefined,
    github: ctx.settings.HOLDPOINT_GITHUB_TOKEN !== undefined,
    lacksWayBack: lacksWayBack(account),
    renderedAt: Date.now(),
  };
  return (
    <Providers
      viewer={viewer}
      actions={{
        ...shellActions,
        ...reviewActions,
        ...peopleActions,
        ...runActions,
        ...agentActions,
        ...settingsActions,
        ...grantActions,
        ...contextActions,
        ...ticketActions,
        ...policyActions,
        ...memberActions,
        ...accountActions,
        ...slackActions,
        ...teamActions,
        ...notificationActions,
        ...personalNoticeActions,
      }}
    >
      <Preload entries={[loaded(slug, resources.overview(), overview), loaded(slug, resources.account(), account)]}>
        <Shell key={slug}>{children}</Shell>
      </Preload>
    </Providers>
  );
}
