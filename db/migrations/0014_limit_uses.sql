CREATE TABLE "limit_uses" (
	"project_pk" bigint NOT NULL,
	"rule_digest" text NOT NULL,
	"tally_digest" text NOT NULL,
	"call_digest" text NOT NULL,
	"amount" numeric NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"sweep_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "limit_uses_call_digest_tally_digest_pk" PRIMARY KEY("call_digest","tally_digest")
);
--> statement-breakpoint
CREATE INDEX "limit_uses_tally_digest_created_at_index" ON "limit_uses" USING btree ("tally_digest","created_at");--> statement-breakpoint
CREATE INDEX "limit_uses_sweep_at_index" ON "limit_uses" USING btree ("sweep_at");