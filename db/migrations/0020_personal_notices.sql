CREATE TABLE "notice_choices" (
	"person_id" text NOT NULL,
	"place" text NOT NULL,
	"cause" text NOT NULL,
	"wanted" boolean NOT NULL,
	CONSTRAINT "notice_choices_person_id_place_cause_pk" PRIMARY KEY("person_id","place","cause")
);
--> statement-breakpoint
CREATE TABLE "push_keys" (
	"id" text PRIMARY KEY NOT NULL,
	"encrypted" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "channels" ALTER COLUMN "project_pk" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "session_hash" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "cause" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "by_id" text;--> statement-breakpoint
ALTER TABLE "notice_choices" ADD CONSTRAINT "notice_choices_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "channels" ADD CONSTRAINT "channels_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "channels" ADD CONSTRAINT "channels_session_hash_sessions_hash_fk" FOREIGN KEY ("session_hash") REFERENCES "public"."sessions"("hash") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "channels_person_id_index" ON "channels" USING btree ("person_id");--> statement-breakpoint
ALTER TABLE "channels" ADD CONSTRAINT "channels_one_owner" CHECK ((project_pk is null) <> (person_id is null));