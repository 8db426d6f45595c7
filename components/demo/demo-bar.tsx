"use client";

import clsx from "clsx";
import { CirclePlay, Flag, X } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { goHome } from "@/lib/client/leave-page";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import { DEMO_SCENES, type DemoScene } from "@/lib/contract/demo";
import { DEFAULT_PROJECT } from "@/lib/contract/projects";
import { AFTER_DEMO, SCENE_TEXT } from "@/lib/wording/demo";

function RemoveButton({ children }: { children: ReactNode }) {
  const remove = useAction("removeDemo", {
    // A whole new page, since the list of projects is part of the layout.
    onSuccess: goHome,
    showsNoError: true,
  });
  if (!useViewer().person.isAdmin) return null;
  return (
    <ConfirmButton
      quiet
      label="Remove the demo"
      disabled={remove.isPending}
      question="Remove the demo?"
      consequence="Its runs, reviews and ticket are deleted. So is this project, unless it holds anything of your own. You can start the demo again at any time."
      confirm="Remove"
      onConfirm={() => remove.run()}
    >
      {children}
    </ConfirmButton>
  );
}

function Playing({ scene, reviewId }: { scene: DemoScene; reviewId: string | null }) {
  const { project } = useViewer();
  const opened = useSearchParams().get("review");
  // A wide queue opens its first review without naming it in the address.
  const isOpenBesideList = usePathname() === paths.queue(project.slug) && !opened && scene === DEMO_SCENES[0];
  const { title, advice } = SCENE_TEXT[scene];
  return (
    <>
      <CirclePlay className="size-3.5 max-md:hidden" />
      <p role="status" className="min-w-0 flex-1">
        <strong className="font-medium">
          Demo, {DEMO_SCENES.indexOf(scene) + 1} of {DEMO_SCENES.length}: {title}.
        </strong>{" "}
        <span className="text-soft">{advice}</span>
      </p>
      {reviewId && reviewId !== opened && (
        <ButtonLink
          className={clsx(isOpenBesideList && "lg:hidden")}
          variant="primary"
          href={paths.reviewInQueue(project.slug, reviewId)}
          prefetch={false}
        >
          Open its card
        </ButtonLink>
      )}
      <RemoveButton>
        <X />
      </RemoveButton>
    </>
  );
}

function Ended({ ticketId }: { ticketId: string | null }) {
  const { project, projects } = useViewer();
  // A person's own agents belong in a project that removing the demo leaves alone.
  const own = projects.find(({ slug }) => slug === DEFAULT_PROJECT) ?? project;
  return (
    <>
      <Flag className="size-3.5 max-md:hidden" />
      <p role="status" className="min-w-0 flex-1 basis-full md:basis-0">
        <strong className="font-medium">The demo has ended.</strong>{" "}
        <span className="text-soft">
          {ticketId && "Its last agent has handed the rest of its work over. "}
          {AFTER_DEMO}
        </span>
      </p>
      {ticketId && (
        <ButtonLink href={paths.ticketInProject(project.slug, ticketId)} prefetch={false}>
          See the handoff
        </ButtonLink>
      )}
      <ButtonLink href={paths.queue(own.slug)} prefetch={false}>
        Use your own agents
      </ButtonLink>
      <RemoveButton>
        <X className="md:hidden" />
        <span className="max-md:hidden">Remove the demo</span>
      </RemoveButton>
    </>
  );
}

/** On every page of the demo's project: which scene is playing and what to do next, or that the demo has ended. */
export function DemoBar() {
  const demo = useResource(resources.overview()).data?.demo;
  if (!demo) return null;
  return (
    <section
      aria-label="Demo"
      className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-panel py-1.5 pr-2 pl-4 text-xs md:text-sm"
    >
      {demo.scene ? <Playing scene={demo.scene} reviewId={demo.review_id} /> : <Ended ticketId={demo.ticket_id} />}
    </section>
  );
}
