import { TriangleAlert } from "lucide-react";
import type { Finding } from "@/lib/contract/evidence";
import { CallLink, Fact, Facts, Sentence } from "./fact";

/** The facts that should worry a supervisor. */
export function Findings({ run, findings }: { run: string; findings: Pick<Finding, "text" | "call_id">[] }) {
  return (
    <Facts label="Findings">
      {findings.map(({ text, call_id }, index) => (
        <Fact key={index} tone="amber" icon={TriangleAlert}>
          <p>
            <span className="mr-1.5 font-medium">
              <Sentence text={text} />
            </span>{" "}
            {call_id && <CallLink run={run} callId={call_id} />}
          </p>
        </Fact>
      ))}
    </Facts>
  );
}
