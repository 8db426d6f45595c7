import { Marked } from "@/components/text/marked";

export function ChangeList({ changes }: { changes: string[] }) {
  if (changes.length === 0) return <p className="text-soft">This is the same as the saved policy.</p>;
  return (
    <ul aria-label="Changes" className="grid min-w-0 list-disc grid-cols-1 gap-1 pl-5 wrap-anywhere">
      {changes.map((change, index) => (
        <li key={index}>
          <Marked text={change} code />
        </li>
      ))}
    </ul>
  );
}
