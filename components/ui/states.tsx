import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { errorInWords, fieldErrorsOf } from "./error-words";
import { Notice } from "./status";

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-2 px-6 py-16 text-center">
      <Icon className="mb-1 size-6 text-muted" />
      <h2 className="font-medium text-lg">{title}</h2>
      <div className="flex flex-col items-center gap-3 text-sm text-soft">{children}</div>
    </div>
  );
}

export function Loading({ lines = 3 }: { lines?: number }) {
  return (
    <div role="status" aria-label="Loading" className="grid gap-3 p-4 motion-safe:animate-pulse">
      {["w-2/3", "w-full", "w-1/2"].slice(0, lines).map((width) => (
        <div key={width} className={`h-3 rounded bg-fill ${width}`} />
      ))}
    </div>
  );
}

/** An action's error brings its own Retry, where sending it again could help. */
export function Failure({
  error,
  onRetry = error?.retry,
}: {
  error: (Error & { retry?: () => void }) | null;
  onRetry?: () => void;
}) {
  if (!error) return null;
  return (
    <Notice
      role="alert"
      tone="red"
      icon={CircleAlert}
      action={onRetry && <Button onClick={() => onRetry()}>Retry</Button>}
    >
      {fieldErrorsOf(error)
        .map((each) => errorInWords(each))
        .join(" ") || error.message}
    </Notice>
  );
}

/** What stands in for a query that has no data yet. */
export function Pending({ query }: { query: { error: Error | null; refetch(): unknown } }) {
  if (!query.error) return <Loading />;
  return (
    <div className="p-4">
      <Failure error={query.error} onRetry={query.refetch} />
    </div>
  );
}

export function ShowMore({
  query,
  onMore,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage(): Promise<unknown> };
  onMore?: () => void;
}) {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex justify-center p-2">
      <Button variant="quiet" disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage().then(onMore)}>
        Show more
      </Button>
    </div>
  );
}
