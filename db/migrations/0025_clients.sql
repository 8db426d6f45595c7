CREATE TABLE "clients" (
	"id" text PRIMARY KEY NOT NULL,
	"key_id" text NOT NULL,
	"harness" text NOT NULL,
	"machine" text NOT NULL,
	"version" text NOT NULL,
	"run_id" text,
	"first_seen_at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"last_seen_at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "clients" ADD CONSTRAINT "clients_key_id_credentials_id_fk" FOREIGN KEY ("key_id") REFERENCES "public"."credentials"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE UNIQUE INDEX "clients_key_id_harness_machine_index" ON "clients" USING btree ("key_id","harness","machine");