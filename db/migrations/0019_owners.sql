CREATE TABLE "device_logins" (
	"hash" text PRIMARY KEY NOT NULL,
	"user_code" text NOT NULL,
	"machine" text NOT NULL,
	"address" text NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"person_id" text,
	"project_pk" bigint,
	"interval_seconds" integer NOT NULL,
	"polled_at" timestamp (3) with time zone,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "device_logins_userCode_unique" UNIQUE("user_code")
);
--> statement-breakpoint
CREATE TABLE "wrong_codes" (
	"person_id" text PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"since" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "credentials" ADD COLUMN "owner_id" text;--> statement-breakpoint
ALTER TABLE "credentials" ADD COLUMN "pause_inherited" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "owner_id" text;--> statement-breakpoint
ALTER TABLE "device_logins" ADD CONSTRAINT "device_logins_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "device_logins" ADD CONSTRAINT "device_logins_project_pk_projects_pk_fk" FOREIGN KEY ("project_pk") REFERENCES "public"."projects"("pk") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "wrong_codes" ADD CONSTRAINT "wrong_codes_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "credentials" ADD CONSTRAINT "credentials_owner_id_people_id_fk" FOREIGN KEY ("owner_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
UPDATE "runs" SET "owner_id" = "creator_id" WHERE "imported_from" IS NULL AND "creator_id" IN (SELECT "id" FROM "people");
