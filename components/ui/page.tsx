import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode, Ref } from "react";

/** A screen with a bar on top and a body that scrolls. */
export function Page({
  title,
  lead,
  tools,
  bodyRef,
  children,
}: {
  title: ReactNode;
  lead?: ReactNode;
  tools?: ReactNode;
  bodyRef?: Ref<HTMLDivElement>;
  children: ReactNode;
}) {
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b px-4 py-1.5 md:px-6">
        {lead}
        <h1 className="min-w-24 flex-1 truncate font-medium leading-9">{title}</h1>
        {tools}
      </header>
      <div ref={bodyRef} className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {children}
      </div>
    </div>
  );
}

export const sectionId = (title: string) => title.toLowerCase().replaceAll(" ", "-");

export function Section({
  title,
  about,
  tools,
  children,
}: {
  title: string;
  about?: ReactNode;
  tools?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section id={sectionId(title)} aria-label={title} className="grid scroll-mt-6 grid-cols-1 gap-3">
      <div className="flex items-start justify-between gap-4">
        <div>
          <h2 className="font-semibold text-lg">{title}</h2>
          {about && <p className="text-sm text-soft">{about}</p>}
        </div>
        {tools}
      </div>
      {children}
    </section>
  );
}

/** A labelled row: side by side where its container has room, stacked where it has not. */
export function Labelled({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-x-4 gap-y-0.5 py-1.5 @lg:grid-cols-[6.5rem_minmax(0,1fr)]">
      <div className="caption @lg:pt-[3px]">{label}</div>
      <div className="min-w-0">{children}</div>
    </div>
  );
}

/** The way back, before a page's title. */
export function Crumb({ href, children }: { href: string; children: ReactNode }) {
  return (
    <>
      <Link href={href} className="text-soft hover:text-ink">
        {children}
      </Link>
      <ChevronRight className="size-3.5 text-muted" />
    </>
  );
}
