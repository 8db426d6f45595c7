import { EyeOff } from "lucide-react";
import { PlainText } from "@/components/text/agent-text";
import { Fact, Facts } from "./fact";

/** What could not be observed, or was left out. `href` downloads all that was stored. */
export function Missing({ missing, href }: { missing: string[]; href?: string }) {
  if (missing.length === 0) return null;
  return (
    <>
      <Facts label="Missing">
        {[...new Set(missing)].map((reason) => (
          <Fact key={reason} tone="grey" icon={EyeOff}>
            <PlainText text={reason} className="text-soft" />
          </Fact>
        ))}
      </Facts>
      {href && (
        <a href={href} download className="link ml-5 inline-block py-1 text-muted text-xs">
          Download all the evidence
        </a>
      )}
    </>
  );
}
