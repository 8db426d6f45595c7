import { Ban, Check, Hand } from "lucide-react";
import { type Look, Status } from "@/components/ui/status";
import type { CallRoute } from "@/lib/contract/calls";
import { ROUTE_TEXT } from "@/lib/wording/labels";

export const ROUTE_LOOKS: Record<CallRoute, Look> = {
  allow: { tone: "green", icon: Check },
  review: { tone: "amber", icon: Hand },
  deny: { tone: "red", icon: Ban },
  stop: { tone: "red", icon: Ban },
};

export function RouteStatus({ route, approvers }: { route: CallRoute; approvers?: string }) {
  return (
    <Status {...ROUTE_LOOKS[route]} className="font-medium">
      {approvers ? `Asks ${approvers}` : ROUTE_TEXT[route]}
    </Status>
  );
}
