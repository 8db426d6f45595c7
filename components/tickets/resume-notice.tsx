import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/status";
import type { ResumeRecord } from "@/lib/contract/handoffs";
import { VERDICT_TEXT, verdictOf } from "@/lib/wording/resume-verdict";
import { VERDICT_LOOKS } from "./looks";

/** Whether work on a ticket can go on, and if not, why. */
export function ResumeNotice({ resume, onRecheck }: { resume: ResumeRecord; onRecheck?: () => void }) {
  const verdict = verdictOf(resume);
  return (
    <Notice
      role="status"
      {...VERDICT_LOOKS[verdict]}
      action={onRecheck && <Button onClick={() => onRecheck()}>Check again</Button>}
    >
      <p className="font-medium">{VERDICT_TEXT[verdict]}</p>
      {verdict === "RESUME_CONDITION_READY" && (
        <p>The latest handoff is recent, and the ticket has not changed since.</p>
      )}
      {resume.findings.map((finding, index) => (
        <p key={index}>{finding}</p>
      ))}
      {resume.unfinished_dependencies?.map(({ issue_url, reason }) => (
        <p key={issue_url}>
          Depends on{" "}
          <a href={issue_url} rel="noreferrer nofollow" className="link">
            {issue_url}
          </a>
          . {reason}
        </p>
      ))}
    </Notice>
  );
}
