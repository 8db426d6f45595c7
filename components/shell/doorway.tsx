import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

/** A page outside any project: sign-in, not found, failure. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="grid min-h-dvh place-items-center bg-panel p-6">
      <title>{title}</title>
      <div className="grid w-full max-w-sm grid-cols-1 gap-4 pb-[10dvh] text-soft">
        <Logo size={32} />
        <h1 className="font-semibold text-ink text-xl">{title}</h1>
        {children}
      </div>
    </main>
  );
}
