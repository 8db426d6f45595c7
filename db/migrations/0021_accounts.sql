CREATE TABLE "password_tries" (
	"key" text PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"until" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "passwords" (
	"person_id" text PRIMARY KEY NOT NULL,
	"username" text NOT NULL,
	"hash" text NOT NULL,
	CONSTRAINT "passwords_username_unique" UNIQUE("username")
);
--> statement-breakpoint
ALTER TABLE "people" ADD COLUMN "known_as" text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "people" ADD COLUMN "removed_from_install" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "method" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "device" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "last_seen_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "passwords" ADD CONSTRAINT "passwords_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;