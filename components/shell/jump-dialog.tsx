"use client";

import { Command } from "cmdk";
import { FolderOpen, Inbox, Route } from "lucide-react";
import { useRouter } from "next/navigation";
import { useDeferredValue, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { paths } from "@/lib/addresses/pages";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import { SECTIONS } from "./sections";

export function JumpDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const { project, projects } = useViewer();
  const [text, setText] = useState("");
  const q = useDeferredValue(text);
  const { items: reviews = [] } = usePages(resources.queue({ status: "pending", q, limit: 5 }), { keepPrevious: true });
  const { items: runs = [] } = usePages(resources.runs({ q, limit: 5 }), { keepPrevious: true });

  const named = ({ name }: { name: string }) => name.toLowerCase().includes(text.trim().toLowerCase());
  const groups = {
    Pages: SECTIONS.filter(named).map(({ name, icon, path }) => ({
      icon,
      label: name,
      detail: "",
      href: path(project.slug),
    })),
    "Waiting reviews": reviews.map(({ id, title, agent }) => ({
      icon: Inbox,
      label: title,
      detail: agent,
      href: paths.reviewInQueue(project.slug, id),
    })),
    Runs: runs.map(({ id, title, agent }) => ({
      icon: Route,
      label: title,
      detail: agent,
      href: paths.run(project.slug, id),
    })),
    Projects: projects
      .filter((each) => each.slug !== project.slug && named(each))
      .map(({ slug, name }) => ({ icon: FolderOpen, label: name, detail: "", href: paths.queue(slug) })),
  };
  const go = (href: string) => {
    onClose();
    router.push(href);
  };

  return (
    <Dialog title="Jump to" onClose={onClose} bare>
      <Command shouldFilter={false} label="Jump to" loop>
        <Command.Input
          value={text}
          onValueChange={setText}
          maxLength={200}
          placeholder="Search reviews, runs and pages"
          className="h-12 w-full border-b px-4 text-lg outline-none placeholder:text-muted md:text-base"
        />
        <Command.List className="max-h-96 overflow-y-auto p-1.5">
          <Command.Empty className="p-6 text-center text-muted text-sm">Nothing matches.</Command.Empty>
          {Object.entries(groups).map(
            ([heading, targets]) =>
              targets.length > 0 && (
                <Command.Group
                  key={heading}
                  heading={<span className="caption block px-2.5 pt-2 pb-1">{heading}</span>}
                >
                  {targets.map(({ icon: Icon, label, detail, href }) => (
                    <Command.Item
                      key={href}
                      value={href}
                      onSelect={() => go(href)}
                      className="flex h-9 cursor-pointer items-center gap-2 rounded-md px-2.5 text-sm data-[selected=true]:bg-fill"
                    >
                      <Icon className="text-muted" />
                      <span className="flex-1 truncate">{label}</span>
                      <span className="max-w-32 truncate text-muted text-xs">{detail}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}
