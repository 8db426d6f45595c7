import { DeliveryError, errorCodeIn, tryAgain } from "../egress";

const PASSING_ERRORS = /^(ratelimited|rate_limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

/** For an error that Slack reports inside a 200, as it does most. */
export function refusedBySlack(error: unknown, sent: string): DeliveryError {
  const code = errorCodeIn(String(error), sent);
  const said = `Slack refused it${code ? `: ${code}` : ""}.`;
  return PASSING_ERRORS.test(String(error)) ? tryAgain(said) : new DeliveryError(said);
}
