import { Ban, Check, Hand } from "lucide-react";
import { type Look, Status } from "@/components/ui/status";
import type { CallRoute } from "@/lib/contract/calls";
import { ROUTE_TEXT } from "@/lib/wording/labels";

const LOOKS: Record<CallRoute, Look> = {
  allow: { tone: "green", icon: Check },
  review: { tone: "amber", icon: Hand },
  deny: { tone: "red", icon: Ban },
  stop: { tone: "red", icon: Ban },
};

export function RouteStatus({ route }: { route: CallRoute }) {
  return (
    <Status {...LOOKS[route]} className="shrink-0 font-medium">
      {ROUTE_TEXT[route]}
    </Status>
  );
}
