import type { Check } from "@/lib/contract/evidence";

// Which files a check could cover. Where that is not known, it covers all but prose and pictures.

const FILE_SORTS = {
  prose:
    /\.(md|markdown|rst|adoc)$|(^|\/)(?!requirements|constraints|CMakeLists)[^/]*\.txt$|(^|\/)(LICENSE|README|CHANGELOG)$/i,
  mdx: /\.mdx$/i,
  inert:
    /\.(png|jpe?g|gif|ico|pdf|log|out|tmp|bak|orig|patch|diff|pyc)$|(^|\/)(\.git|\.github|\.claude|\.vscode|\.idea|node_modules|__pycache__|\.pytest_cache|\.next|dist|out|obj|target|coverage)(\/|$)|(^|\/)\.git(ignore|attributes)$/i,
  javascript: /\.([cm]?[jt]sx?|vue|svelte)$/i,
  python: /\.pyi?$/i,
  go: /\.go$/i,
  rust: /\.rs$/i,
  ruby: /\.rb$/i,
};
export type FileSort = keyof typeof FILE_SORTS | "other";

export function sortOf(path: string): FileSort {
  const found = Object.entries(FILE_SORTS).find(([, pattern]) => pattern.test(path));
  return (found?.[0] as FileSort | undefined) ?? "other";
}

const COVERAGE: [program: RegExp, sorts: FileSort[]][] = [
  [/\b(markdownlint|vale|remark)\b/, ["prose", "mdx"]],
  [/\b(sphinx-build|mkdocs|docusaurus|hugo|jekyll)\b/, ["prose", "mdx", "other"]],
  [/\b(tsc|eslint|oxlint)\b/, ["javascript"]],
  [/\b(ruff|flake8|pylint|mypy|pyright|black)\b/, ["python"]],
  [/\b(golangci-lint|gofmt|go vet|staticcheck)\b/, ["go"]],
  [/\b(jest|vitest|mocha)\b/, ["javascript", "other"]],
  [/\b(pytest|unittest)\b/, ["python", "other"]],
  [/\bgo (test|build)\b/, ["go", "other"]],
  [/\bcargo\b/, ["rust", "other"]],
  [/\b(rspec|rubocop)\b/, ["ruby", "other"]],
];
const ALL_CODE: FileSort[] = ["javascript", "python", "go", "rust", "ruby", "mdx", "other"];

export function sortsCoveredBy({ command }: Pick<Check, "command">): FileSort[] {
  return COVERAGE.find(([program]) => program.test(command))?.[1] ?? ALL_CODE;
}

export const liesOutside = (path: string) => /^([/~]|[a-z]:[\\/]|\.\.\/)/i.test(path);
