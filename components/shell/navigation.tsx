"use client";

import clsx from "clsx";
import {
  Check,
  ChevronsUpDown,
  Ellipsis,
  Keyboard,
  LogOut,
  Menu as MenuIcon,
  Plus,
  Search,
  UserRound,
} from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { SignOutDialog } from "@/components/account/sign-out-dialog";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Logo } from "@/components/ui/logo";
import { Menu, MenuDivider, MenuItem } from "@/components/ui/menu";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { leaveAfterSignOut } from "@/lib/client/leave-page";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import { NewProjectDialog } from "./new-project-dialog";
import { ACCOUNT, type Section, sectionsByUse } from "./sections";

/** `waiting` is how many things need a person, by section. */
type Props = { section: string | undefined; waiting: Record<string, number> };

const ITEM = "flex h-8 w-full shrink-0 items-center gap-2 rounded-md px-2 text-sm hover:bg-fill hover:text-ink";

const LIVE = {
  connecting: { dot: "bg-edge", word: "Connecting" },
  live: { dot: "bg-green", word: "Live" },
  lost: { dot: "bg-amber", word: "Polling" },
};

function WaitingCount({ count = 0 }: { count?: number }) {
  return (
    count > 0 && (
      <span className="ml-auto rounded bg-amber-tint px-1.5 font-medium text-amber text-xs leading-5">{count}</span>
    )
  );
}

const useSections = (current: string | undefined) => sectionsByUse(useResource(resources.overview()).data, current);

function SectionItems({ sections, waiting }: { sections: Section[]; waiting: Props["waiting"] }) {
  const { project } = useViewer();
  return sections.map(({ name, icon: Icon, path }) => (
    <MenuItem key={name} asChild>
      <Link href={path(project.slug)} prefetch={false}>
        <Icon className="text-muted" />
        {name}
        <WaitingCount count={waiting[name]} />
      </Link>
    </MenuItem>
  ));
}

function ProjectMenu() {
  const { project, projects, person, lacksWayBack } = useViewer();
  const [leaving, setLeaving] = useState(false);
  const [creating, setCreating] = useState(false);
  const signOut = useAction("signOut", { onSuccess: leaveAfterSignOut, showsNoError: true });
  const trigger = (
    <button
      type="button"
      aria-label={`Project: ${project.name}`}
      className="flex h-9 min-w-0 items-center gap-2 rounded-md px-1.5 font-medium hover:bg-fill"
    >
      <Logo />
      <span className="truncate">{project.name}</span>
      <ChevronsUpDown className="ml-auto size-3.5 text-muted" />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        {projects.map(({ slug, name }) => (
          <MenuItem key={slug} asChild>
            <Link href={paths.queue(slug)} prefetch={false}>
              <span className="truncate">{name}</span>
              {slug === project.slug && <Check className="ml-auto" />}
            </Link>
          </MenuItem>
        ))}
        {person.isAdmin && (
          <MenuItem onSelect={() => setCreating(true)}>
            <Plus className="text-muted" />
            New project
          </MenuItem>
        )}
        <MenuDivider />
        <MenuItem asChild>
          <Link href={paths.account(project.slug)} prefetch={false}>
            <UserRound className="text-muted" />
            Your account
          </Link>
        </MenuItem>
        <MenuItem onSelect={() => (lacksWayBack ? setLeaving(true) : signOut.run())}>
          <LogOut className="text-muted" />
          <span className="truncate">Sign out {person.name}</span>
        </MenuItem>
      </Menu>
      {leaving && <SignOutDialog onSignOut={() => signOut.run()} onClose={() => setLeaving(false)} />}
      {creating && <NewProjectDialog onClose={() => setCreating(false)} />}
    </>
  );
}

export function Sidebar({
  section,
  waiting,
  live,
  onOpen,
}: Props & { live: keyof typeof LIVE; onOpen(dialog: "jump" | "keys"): void }) {
  const { project } = useViewer();
  const { used, unused } = useSections(section);
  const more = (
    <button type="button" className={clsx(ITEM, "text-muted")}>
      <Ellipsis />
      More
    </button>
  );
  return (
    <nav
      aria-label="Main"
      className="hidden w-48 shrink-0 flex-col gap-0.5 overflow-y-auto border-r bg-panel p-2 pt-1.5 md:flex"
    >
      <ProjectMenu />
      <button type="button" className={clsx(ITEM, "mt-1 mb-2 text-muted")} onClick={() => onOpen("jump")}>
        <Search />
        <span className="mr-auto">Search</span>
        <Kbd>Ctrl K</Kbd>
      </button>
      {used.map(({ name, icon: Icon, path }) => (
        <Link
          key={name}
          href={path(project.slug)}
          prefetch={false}
          aria-current={name === section ? "page" : undefined}
          className={clsx(ITEM, name === section ? "bg-fill font-medium" : "text-soft")}
        >
          <Icon />
          {name}
          <WaitingCount count={waiting[name]} />
        </Link>
      ))}
      {unused.length > 0 && (
        <Menu trigger={more}>
          <SectionItems sections={unused} waiting={waiting} />
        </Menu>
      )}
      <Link
        href={ACCOUNT.path(project.slug)}
        prefetch={false}
        aria-current={section === ACCOUNT.name ? "page" : undefined}
        className={clsx(ITEM, "mt-auto", section === ACCOUNT.name ? "bg-fill font-medium" : "text-muted")}
      >
        <ACCOUNT.icon />
        {ACCOUNT.name}
      </Link>
      <button type="button" className={clsx(ITEM, "text-muted")} onClick={() => onOpen("keys")}>
        <Keyboard />
        <span className="mr-auto">Shortcuts</span>
        <Kbd>?</Kbd>
      </button>
      <p className="flex h-8 items-center gap-2 px-2 text-muted text-sm">
        <span className={clsx("mx-1 size-2 rounded-full", LIVE[live].dot)} />
        {LIVE[live].word}
      </p>
    </nav>
  );
}

/** Gives way to an open review, which needs the whole of a small screen. */
export function PhoneBar({ section, waiting, onSearch }: Props & { onSearch(): void }) {
  const { used, unused } = useSections(section);
  const elsewhere = Object.entries(waiting).reduce((sum, [name, count]) => (name === section ? sum : sum + count), 0);
  const trigger = (
    <Button variant="quiet" aria-label="Menu">
      <WaitingCount count={elsewhere} />
      <MenuIcon />
    </Button>
  );
  return (
    <nav
      aria-label="Main"
      className="flex h-12 shrink-0 items-center justify-between border-b bg-panel px-2.5 group-has-data-review-open/shell:hidden md:hidden"
    >
      <ProjectMenu />
      <Button variant="quiet" aria-label="Search" className="ml-auto" onClick={onSearch}>
        <Search />
      </Button>
      <Menu trigger={trigger}>
        <SectionItems sections={used} waiting={waiting} />
        {unused.length > 0 && <MenuDivider />}
        <SectionItems sections={unused} waiting={waiting} />
      </Menu>
    </nav>
  );
}
