import { HOLE } from "@/lib/rules/calls/part";
import { request } from "@/lib/rules/shell/programs/network";
import type { Call, Cmdlets } from "../call";
import { textOf, unknown, type Value } from "../value";

/** A request, and the files that its answer is saved in. */
export function fetches({ cmd }: Call, urls: string[], method: string, bodies: string[], files: string[] = []): Value {
  cmd.alsoSpelt(["curl", "-X", method.toUpperCase(), ...urls]);
  request(cmd, urls, method, bodies);
  cmd.writes(...files);
  for (const file of files) cmd.fills(file, { downloaded: true });
  return { ...unknown("(a download)"), downloaded: true };
}

function webRequest(call: Call): Value {
  const body = call.values.get("Body") ?? call.input;
  const method = call.text("Method") ?? (call.has("Form") || call.has("InFile") ? "POST" : "GET");
  call.cmd.reads(...call.paths("InFile", []));
  const urls = call.values.get("Uri")?.items ?? [HOLE];
  return fetches(call, urls, method, body ? [textOf(body)] : [], call.paths("OutFile", []));
}

export const web: Cmdlets = {
  "Invoke-WebRequest iwr curl wget Invoke-RestMethod irm": {
    parameters: `Uri@ Method|CustomMethod= Body= Form= InFile= OutFile= Headers= ContentType= UserAgent= Credential= Token=
      Authentication= WebSession= SessionVariable= TimeoutSec|ConnectionTimeoutSeconds|OperationTimeoutSeconds= Proxy=
      MaximumRedirection= MaximumRetryCount= RetryIntervalSec= StatusCodeVariable= ResponseHeadersVariable= HttpVersion=
      SslProtocol= UseBasicParsing UseDefaultCredentials SkipCertificateCheck SkipHttpErrorCheck SkipHeaderValidation
      AllowUnencryptedAuthentication DisableKeepAlive FollowRelLink NoProxy PassThru Resume`,
    run: webRequest,
  },
  "Start-BitsTransfer": {
    parameters: "Source@ Destination@",
    run: (call) =>
      fetches(call, call.values.get("Source")?.items ?? [HOLE], "GET", [], call.paths("Destination", ["."])),
  },
};
