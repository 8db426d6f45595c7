"use client";

import { CircleAlert, X } from "lucide-react";
import { Marked } from "@/components/text/marked";
import { Button, ButtonLink } from "@/components/ui/button";
import { dismissNotice, useActionNotices } from "@/lib/client/action-notices";
import { useViewer } from "@/lib/client/viewer";

/** Sends that failed out of sight. They stand above the page and not over it, so that they never hide part of a card. */
export function ActionNotices() {
  const notices = useActionNotices(useViewer().person.id);
  if (notices.length === 0) return null;
  return (
    <section
      aria-label="Failed actions"
      className="max-h-[30dvh] shrink-0 divide-y overflow-y-auto border-b bg-red-tint"
    >
      {notices.map(({ key, text, link, retry }) => (
        <div key={key} className="flex flex-wrap items-center justify-end gap-x-3 gap-y-1 py-1.5 pr-2 pl-4 text-sm">
          <p role="alert" className="flex min-w-0 grow basis-72 gap-2 wrap-anywhere">
            <CircleAlert className="mt-0.5 text-red" />
            <span>
              <Marked text={text} />
            </span>
          </p>
          <div className="flex gap-1.5">
            {retry && <Button onClick={retry}>Retry</Button>}
            <ButtonLink href={link.href} prefetch={false}>
              {link.label}
            </ButtonLink>
            <Button variant="quiet" size="icon" aria-label="Dismiss" onClick={() => dismissNotice(key)}>
              <X />
            </Button>
          </div>
        </div>
      ))}
    </section>
  );
}
