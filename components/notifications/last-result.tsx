import { Check, CircleAlert, TriangleAlert } from "lucide-react";
import { Ago } from "@/components/text/time";
import { type Look, Status } from "@/components/ui/status";
import type { SendResult } from "@/lib/contract/channels";

const RESULT_LOOKS: Record<SendResult["status"], Look & { words: string }> = {
  sent: { tone: "green", icon: Check, words: "sent" },
  partly_sent: { tone: "amber", icon: TriangleAlert, words: "reached only some" },
  failed: { tone: "red", icon: CircleAlert, words: "failed" },
};

export function LastResult({ result }: { result: SendResult | null }) {
  if (!result) return "No result yet";
  const { words, ...look } = RESULT_LOOKS[result.status];
  return (
    <>
      <Status {...look}>{`${result.test ? "Test" : "Last message"} ${words}`}</Status> <Ago at={result.at} />
    </>
  );
}
