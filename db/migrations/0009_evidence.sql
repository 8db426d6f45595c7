CREATE TABLE "usage" (
	"project_pk" bigint NOT NULL,
	"run_pk" bigint NOT NULL,
	"attempt_pk" bigint NOT NULL,
	"model" text NOT NULL,
	"input_tokens" bigint NOT NULL,
	"output_tokens" bigint NOT NULL,
	"cache_read_tokens" bigint NOT NULL,
	"cache_write_tokens" bigint NOT NULL,
	"cost_usd" double precision,
	"recorded_at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "usage_attempt_pk_model_pk" PRIMARY KEY("attempt_pk","model")
);
--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "sightings" text;--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "tree_seen_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "summary" text;--> statement-breakpoint
ALTER TABLE "calls" ADD COLUMN "sightings" text;--> statement-breakpoint
ALTER TABLE "calls" ADD COLUMN "preview" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "follows" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "waited_until" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "repository" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "seen_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "usage" ADD CONSTRAINT "usage_run_pk_runs_pk_fk" FOREIGN KEY ("run_pk") REFERENCES "public"."runs"("pk") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "usage" ADD CONSTRAINT "usage_attempt_pk_attempts_pk_fk" FOREIGN KEY ("attempt_pk") REFERENCES "public"."attempts"("pk") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "usage_run_pk_index" ON "usage" USING btree ("run_pk");--> statement-breakpoint
CREATE INDEX "usage_project_pk_recorded_at_index" ON "usage" USING btree ("project_pk","recorded_at");--> statement-breakpoint
-- A project that is already there keeps its behaviour until an admin chooses otherwise. The policy is edited as text, since
-- a rule may hold a character that Postgres cannot read as JSON.
UPDATE projects SET policy = left(rtrim(policy), -1)
  || ',"triggers":{"unpermitted_call":"mark","contradicted_claim":"mark","weakened_check":"mark"},"diffs":false}';
