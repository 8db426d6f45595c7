// The SDK imports nothing of the server's, so it restates the wire's types. `npm run types` fails here when they part.

import type { z } from "zod";
import type { ObservationInput, ProposalInput, Routing } from "@/lib/contract/calls";
import type { ModelUsage } from "@/lib/contract/evidence";
import type { Page } from "@/lib/contract/fields";
import type { GateInput } from "@/lib/contract/gates";
import type { Mode } from "@/lib/contract/modes";
import type { Episode } from "@/lib/contract/recovery";
import type { Outcome, Question, Review } from "@/lib/contract/reviews";
import type { Run, RunInput } from "@/lib/contract/runs";
import type { PostInput, PreInput, Step } from "@/lib/contract/steps";
import type { Gate } from "@/sdk/gates";
import type * as Sdk from "@/sdk/types";

type Defined<Value> = unknown extends Value ? NonNullable<unknown> : Exclude<Value, undefined>;

/** The names of the shared fields in which `From` can hold a value that `To` cannot. */
type Misfits<From, To> = {
  [Name in keyof From & keyof To]-?: Defined<From[Name]> extends To[Name] ? never : Name;
}[keyof From & keyof To];

type Mandatory<Fields> = { [Name in keyof Fields]-?: object extends Pick<Fields, Name> ? never : Name }[keyof Fields];

/**
 * The SDK offers the fields that the server takes, less `Omitted`, and demands those that it demands. Values are
 * compared with the schema's output, since a schema that is lenient about its input types that as `unknown`.
 */
type Sent<Ours, Schema extends z.ZodType, Omitted = never> =
  | Differing<keyof Ours | Omitted, keyof z.output<Schema>>
  | Exclude<Mandatory<z.input<Schema>>, Mandatory<Ours>>
  | Misfits<Ours, z.output<Schema>>;

/** Every field that the SDK promises is in the reply. The SDK may leave fields out. */
type Received<Ours, Reply> =
  Exclude<keyof Ours, keyof Reply> | Misfits<Reply, Ours> | Exclude<Mandatory<Ours>, Mandatory<Reply>>;

type Differing<A, B> = Exclude<A, B> | Exclude<B, A>;

/** The error names the fields that differ. */
type None<Names extends never> = Names;

export type InStep = [
  None<Differing<Sdk.Outcome, Outcome>>,
  None<Differing<Sdk.Mode, Mode>>,
  None<Sent<Sdk.RunOptions, typeof RunInput>>,
  None<Sent<Sdk.Commitment & { attempt: number }, typeof PreInput, "timestamp">>,
  None<
    Sent<
      Omit<Sdk.StoredReport, "erased"> & { step_id: string; attempt: number; timeout_seconds?: number },
      typeof PostInput,
      "timestamp"
    >
  >,
  None<Sent<Sdk.Proposal, typeof ProposalInput, "proxy">>,
  None<Sent<Sdk.Observation, typeof ObservationInput>>,
  None<Sent<Sdk.ModelUsage, typeof ModelUsage>>,
  None<Sent<Sdk.Question, typeof Question>>,
  None<Sent<Gate & { request_id: string }, typeof GateInput, "bridged">>,
  None<Received<Sdk.Page<string>, Page<string>>>,
  None<Received<Sdk.RunInfo, Run>>,
  None<Received<Sdk.Review, Review>>,
  // A reply types these two as any object. They are what was sent, which is checked above.
  None<Received<Omit<Sdk.Step, "pre" | "post">, Step>>,
  None<Received<Sdk.Routing, Routing>>,
  None<Received<Sdk.Episode, Episode>>,
];

export type NoticesDrift = [
  // @ts-expect-error A field that the server would refuse
  None<Sent<Sdk.Proposal & { urgent?: boolean }, typeof ProposalInput>>,
  // @ts-expect-error A field that the SDK does not offer
  None<Sent<Omit<Sdk.Proposal, "cwd">, typeof ProposalInput>>,
  // @ts-expect-error A value of the wrong type
  None<Sent<Omit<Sdk.Proposal, "cwd"> & { cwd?: number }, typeof ProposalInput>>,
  // @ts-expect-error A status that the SDK does not know
  None<Received<Sdk.Review, Omit<Review, "status"> & { status: Review["status"] | "parked" }>>,
];
