const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export const tokenCount = (tokens: number) => COMPACT.format(tokens);

/** Only nothing reads as $0.00. */
export const dollars = (amount: number) => (amount > 0 && amount < 0.005 ? "<$0.01" : DOLLARS.format(amount));

export const describeCost = (usd: number | null): string => (usd === null ? "Cost unknown" : dollars(usd));
