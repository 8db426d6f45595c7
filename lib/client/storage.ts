/** Storage can be off or full. What would have been stored then lasts as long as the page. */
export function tryStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
