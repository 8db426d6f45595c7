CREATE TABLE "teams" (
	"project_pk" bigint NOT NULL,
	"name" text NOT NULL,
	"member_ids" text[] NOT NULL,
	"groups" text[] NOT NULL,
	CONSTRAINT "teams_project_pk_name_pk" PRIMARY KEY("project_pk","name")
);
--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "team" text;--> statement-breakpoint
ALTER TABLE "reviews" ADD COLUMN "approval" text;--> statement-breakpoint
ALTER TABLE "teams" ADD CONSTRAINT "teams_project_pk_projects_pk_fk" FOREIGN KEY ("project_pk") REFERENCES "public"."projects"("pk") ON DELETE no action ON UPDATE no action;