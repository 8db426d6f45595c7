"use client";

import { Command } from "cmdk";
import { FolderOpen, Inbox, ListChecks, LoaderCircle, type LucideIcon, Route, Terminal } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useId, useState } from "react";
import { Ago } from "@/components/text/time";
import { Dialog } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useSettledText } from "@/lib/client/url-state";
import { useViewer } from "@/lib/client/viewer";
import type { SearchResult, SearchType } from "@/lib/contract/search";
import { SECTIONS } from "./sections";

type Target = { icon: LucideIcon; label: string; href: string; detail?: string | null; excerpt?: string; at?: string };

const TYPES: Record<SearchType, { name: string; icon: LucideIcon }> = {
  run: { name: "Run", icon: Route },
  step: { name: "Step", icon: ListChecks },
  call: { name: "Call", icon: Terminal },
  review: { name: "Review", icon: Inbox },
};

const ROW = "flex min-h-9 cursor-pointer gap-2 rounded-md px-2.5 py-2 text-sm data-[selected=true]:bg-fill";
const SHOW_MORE = "show-more";

function targetOf(project: string, { type, id, url, title, excerpt, agent, created_at }: SearchResult): Target {
  const { pathname, search } = new URL(url);
  return {
    icon: TYPES[type].icon,
    label: title,
    href: type === "review" ? paths.reviewInQueue(project, id) : pathname + search,
    detail: TYPES[type].name,
    excerpt:
      title.includes(excerpt.replace(/^…|…$/g, "")) && !excerpt.startsWith("…") ? agent : `${agent} · ${excerpt}`,
    at: created_at,
  };
}

function TargetRow({ id, target, onSelect }: { id?: string; target: Target; onSelect(): void }) {
  const { icon: Icon, label, href, detail, excerpt, at } = target;
  return (
    <Command.Item value={href} onSelect={onSelect} className={ROW} asChild>
      <div id={id}>
        <Icon className="mt-0.5 text-muted" />
        <span className="min-w-0 flex-1">
          <span className="block truncate">{label}</span>{" "}
          {excerpt && <span className="line-clamp-2 text-soft text-xs wrap-anywhere">{excerpt}</span>}
        </span>{" "}
        <span className="max-w-32 pt-0.5 text-right text-muted text-xs *:block *:truncate">
          <span>{detail}</span>{" "}
          {at && (
            <span className="pt-0.5">
              <Ago at={at} />
            </span>
          )}
        </span>
      </div>
    </Command.Item>
  );
}

/** The focus stays in the field, so only the field names the selected row. */
const Listbox = ({ children }: { children: ReactNode }) => (
  <div tabIndex={-1} aria-activedescendant={undefined}>
    {children}
  </div>
);

/** What waits and what is recent while nothing is typed, and otherwise what the search finds. */
function useTargets(text: string, settled: string) {
  const { project, projects } = useViewer();
  const [typed, q] = [text.trim().toLowerCase(), settled.trim()];
  const { items: reviews = [] } = usePages(resources.queue({ status: "pending", limit: 5 }));
  const { items: runs = [] } = usePages(resources.runs({ limit: 5 }));
  const { items: results = [], query } = usePages(resources.search(q), { enabled: q !== "", keepPrevious: true });
  const named = ({ name }: { name: string }) => name.toLowerCase().includes(typed);
  const groups: Record<string, Target[]> = {
    Pages: SECTIONS.filter(named).map(({ name, icon, path }) => ({ icon, label: name, href: path(project.slug) })),
    "Waiting reviews": (typed ? [] : reviews).map(({ id, title, agent }) => ({
      icon: Inbox,
      label: title,
      detail: agent,
      href: paths.reviewInQueue(project.slug, id),
    })),
    Runs: (typed ? [] : runs).map(({ id, title, agent }) => ({
      icon: Route,
      label: title,
      detail: agent,
      href: paths.run(project.slug, id),
    })),
    Projects: projects
      .filter((each) => each.slug !== project.slug && named(each))
      .map(({ slug, name }) => ({ icon: FolderOpen, label: name, href: paths.queue(slug) })),
    "Newest first": typed && q ? results.map((result) => targetOf(project.slug, result)) : [],
  };
  const searching = typed !== "" && (text !== settled || query.isPending || query.isPlaceholderData);
  return { groups, query: typed && !searching ? query : undefined, searching };
}

export function JumpDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const [settled, setSettled] = useState("");
  const [text, setText] = useSettledText(settled, setSettled);
  const { groups, query, searching } = useTargets(text, settled);
  const hrefs = Object.values(groups).flatMap((targets) => targets.map(({ href }) => href));

  // Results arrive after the typing, so the first is selected until the person picks another of the same search.
  const [picked, setPicked] = useState<{ value: string; of: unknown }>();
  const search = searching ? undefined : settled;
  const isStillThere = picked?.value === SHOW_MORE ? query?.hasNextPage : hrefs.includes(picked?.value ?? "");
  const selected = picked && picked.of === search && isStillThere ? picked.value : (hrefs[0] ?? "");
  // When its value is set from outside, cmdk goes on pointing screen readers at the row that was selected before.
  const baseId = useId();
  const idOf = (value: string) => (value ? `${baseId}-${hrefs.indexOf(value)}` : undefined);
  const go = (href: string) => {
    onClose();
    router.push(href);
  };
  async function showMore() {
    setPicked({ value: hrefs.at(-1) ?? "", of: search });
    await query?.fetchNextPage({ cancelRefetch: false });
  }

  return (
    <Dialog title="Search" onClose={onClose} bare>
      <Command
        shouldFilter={false}
        label="Search"
        value={selected}
        onValueChange={(value) => setPicked({ value, of: search })}
        loop
      >
        <div className="flex items-center border-b pr-4">
          <Command.Input
            value={text}
            onValueChange={setText}
            maxLength={200}
            placeholder="Search by words, file name or command"
            className="h-12 min-w-0 flex-1 px-4 text-lg outline-none placeholder:text-muted md:text-base"
            asChild
          >
            <input aria-activedescendant={idOf(selected)} />
          </Command.Input>
          {searching && <LoaderCircle className="text-muted motion-safe:animate-spin" />}
        </div>
        <Command.List
          aria-busy={searching}
          hidden={hrefs.length === 0}
          className="max-h-96 overflow-y-auto p-1.5"
          asChild
        >
          <Listbox>
            {Object.entries(groups).map(
              ([heading, targets]) =>
                targets.length > 0 && (
                  <Command.Group
                    key={heading}
                    heading={<span className="caption block px-2.5 pt-2 pb-1">{heading}</span>}
                  >
                    {targets.map((target) => (
                      <TargetRow
                        key={target.href}
                        id={idOf(target.href)}
                        target={target}
                        onSelect={() => go(target.href)}
                      />
                    ))}
                  </Command.Group>
                ),
            )}
            {query?.hasNextPage && (
              <Command.Item value={SHOW_MORE} onSelect={showMore} className={`${ROW} justify-center text-soft`} asChild>
                <div id={idOf(SHOW_MORE)}>{query.isFetchingNextPage ? "Loading…" : "Show more"}</div>
              </Command.Item>
            )}
          </Listbox>
        </Command.List>
        {query?.error ? (
          <div className="p-3">
            <Failure error={query.error} onRetry={query.refetch} />
          </div>
        ) : (
          <p role="status" className="p-6 text-center text-muted text-sm empty:hidden">
            {hrefs.length === 0 && (searching ? "Searching…" : "No run, step, call or review matches.")}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
