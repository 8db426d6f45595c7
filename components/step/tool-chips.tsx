import clsx from "clsx";
import { MoreItems } from "@/components/text/agent-text";
import { Marked } from "@/components/text/marked";
import type { ListExcerpt } from "@/lib/contract/excerpt";

function Chip({ name, remark, className }: { name: string; remark?: string; className: string }) {
  return (
    <li className={clsx("rounded border px-1.5 text-xs leading-5 wrap-anywhere", className)}>
      <span className="font-mono">
        <Marked text={name} code />
      </span>
      {remark && `: ${remark}`}
    </li>
  );
}

export function ToolChips({
  tools,
  href,
  unplanned = [],
  unused = [],
}: {
  tools: ListExcerpt;
  href: string;
  unplanned?: string[];
  unused?: string[];
}) {
  const asPlanned = new Set(tools.items.map(({ text }) => text).filter((name) => !unplanned.includes(name)));
  return (
    <div>
      <ul className="flex flex-wrap gap-1">
        {[...asPlanned].map((name) => (
          <Chip key={name} name={name} className="bg-page" />
        ))}
        {[...new Set(unplanned)].map((name) => (
          <Chip key={name} name={name} remark="not planned" className="border-violet bg-page font-medium text-violet" />
        ))}
        {[...new Set(unused)].map((name) => (
          <Chip key={name} name={name} remark="not used" className="border-dashed border-edge text-muted" />
        ))}
      </ul>
      <MoreItems count={tools.hidden} href={href} />
    </div>
  );
}
