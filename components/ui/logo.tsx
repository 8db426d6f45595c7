export function Logo({ size = 20 }: { size?: number }) {
  return (
    <svg aria-hidden="true" width={size} height={size} viewBox="0 0 32 32" className="shrink-0">
      <rect width="32" height="32" rx="8" className="fill-ink" />
      <circle cx="11.5" cy="16" r="4.5" className="fill-page" />
      <rect x="19.5" y="7" width="4" height="18" rx="2" className="fill-page" />
    </svg>
  );
}
