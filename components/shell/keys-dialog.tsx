import { Dialog } from "@/components/ui/dialog";

const KEYS = [
  ["j  k", "Next and previous review"],
  ["1  2  3", "Choose to go on, send back, or stop"],
  ["4", "Choose to ask the agent"],
  ["Letters", "Write a note; begin with Shift for J or K"],
  ["+", "Allow for this task, or not"],
  ["<", "Change what that covers"],
  ["=", "Edit the call or the artifact"],
  ["@", "Comment, for people only"],
  [">", "Hand the review over"],
  ["Esc", "Leave a field, or undo the choice"],
  ["Ctrl/⌘ Enter", "Send the chosen answer"],
  [".", "Show new arrivals"],
  ["c", "Connect an agent, on the Agents page"],
  ["/", "Search"],
  ["Ctrl/⌘ K", "Search, or jump to a page"],
  ["?", "This list"],
];

export function KeysDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="divide-y text-sm">
        {KEYS.map(([keys, meaning]) => (
          <div key={keys} className="flex justify-between gap-4 py-2">
            <dt>{meaning}</dt>
            <dd className="whitespace-pre font-mono text-soft">{keys}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted text-sm">No single key decides: an answer cannot be undone.</p>
    </Dialog>
  );
}
