import {
  Check,
  Circle,
  CircleAlert,
  CircleDot,
  Clock,
  GitFork,
  Hand,
  Hourglass,
  OctagonPause,
  ShieldCheck,
} from "lucide-react";
import type { Look } from "@/components/ui/status";
import type { WorkStatus } from "@/lib/contract/handoffs";
import type { Verdict } from "@/lib/wording/resume-verdict";

export const STATUS_LOOKS: Record<WorkStatus, Look> = {
  WORK_STATUS_OPERATOR: { tone: "amber", icon: Hand },
  WORK_STATUS_BLOCKED: { tone: "red", icon: OctagonPause },
  WORK_STATUS_ACTIVE: { tone: "blue", icon: CircleDot },
  WORK_STATUS_QUEUED: { tone: "grey", icon: Circle },
  WORK_STATUS_DONE: { tone: "green", icon: Check },
};

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  done: { tone: "grey", icon: Check },
  needs_answer: STATUS_LOOKS.WORK_STATUS_OPERATOR,
  blocked: STATUS_LOOKS.WORK_STATUS_BLOCKED,
  waits_for_dependency: { tone: "amber", icon: Hourglass },
  current: { tone: "grey", icon: Check },
  RESUME_CONDITION_READY: { tone: "green", icon: ShieldCheck },
  RESUME_CONDITION_MISSING: { tone: "grey", icon: Circle },
  RESUME_CONDITION_STALE: { tone: "violet", icon: Clock },
  RESUME_CONDITION_CONFLICT: { tone: "red", icon: GitFork },
  RESUME_CONDITION_INVALID: { tone: "red", icon: CircleAlert },
  RESUME_CONDITION_SOURCE_ERROR: { tone: "red", icon: CircleAlert },
};
