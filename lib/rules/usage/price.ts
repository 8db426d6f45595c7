import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import type { ModelUsage } from "@/lib/contract/evidence";

// The prices are those bundled with the library. It changes them only through `updatePrices`, which nothing here calls.

/** Gateways put a provider before the model's name, Bedrock a region too, and Claude Code a context size after it. */
function pricesOf(model: string): ModelPrice | undefined {
  const bare = model.replace(/^.*(\/|\banthropic\.)/, "").replace(/\[\w+\]$/, "");
  return (calcPrice({}, bare) ?? calcPrice({}, model))?.model_price;
}

/** Some models charge more for one very long request. A usage sums many requests, so its size says nothing about that. */
const baseRate = (price: ModelPrice[string]) => (typeof price === "object" ? price.base : price);

/** In US dollars, at the provider's list price. Null if the model's price is unknown. */
export function costOf(usage: ModelUsage): number | null {
  const prices = pricesOf(usage.model) ?? {};
  const [input, output] = [baseRate(prices.input_mtok), baseRate(prices.output_mtok)];
  if (input === undefined || (output === undefined && usage.output_tokens > 0)) return null;
  const uncached = Math.max(usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens, 0);
  const millionths =
    uncached * input +
    usage.cache_read_tokens * (baseRate(prices.cache_read_mtok) ?? input) +
    usage.cache_write_tokens * (baseRate(prices.cache_write_mtok) ?? input) +
    usage.output_tokens * (output ?? 0);
  return millionths / 1_000_000;
}
