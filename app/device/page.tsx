import { lastProject, type PageProps, sendHomeIfRoleless, signedIn } from "@/app/_server/page";
import { DeviceScreen } from "@/components/device/device-screen";
import { mayOwnKeys } from "@/lib/contract/projects";
import { projectsOf } from "@/lib/server/access/enter-project";
import { confirmLogin, findLogin, refuseLogin } from "./actions";

// Opening this page looks nothing up and confirms nothing. A code in its address only fills in the field.
export default async function DevicePage({ searchParams }: PageProps) {
  const ctx = await signedIn();
  await sendHomeIfRoleless(ctx);
  const { code } = await searchParams;
  const projects = (await projectsOf(ctx)).filter(({ role, policy }) => mayOwnKeys(role, policy));
  return (
    <DeviceScreen
      person={ctx.actor.name}
      givenCode={typeof code === "string" ? code : ""}
      projects={projects.map(({ slug, name }) => ({ slug, name }))}
      lastProject={await lastProject(ctx)}
      actions={{ findLogin, confirmLogin, refuseLogin }}
    />
  );
}
