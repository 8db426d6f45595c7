"use client";

import { RotateCcw } from "lucide-react";
import Link from "next/link";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";
import { describeStatus } from "@/lib/wording/labels";

/** Says why a call that was already answered is asked about again. */
export function Follows({ card: { followed } }: { card: Card }) {
  const project = useProject();
  if (!followed || followed.decision?.action === "clarify") return null;
  return (
    <div className="my-1.5">
      <Notice tone="grey" icon={RotateCcw}>
        Asked again, because what this call would do has changed since{" "}
        <Link href={paths.reviewInQueue(project, followed.id)} prefetch={false} className="link">
          the earlier card
        </Link>
        . <span className="text-soft text-xs">{describeStatus(followed)}</span>
      </Notice>
    </div>
  );
}
