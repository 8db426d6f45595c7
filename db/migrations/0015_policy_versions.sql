CREATE TABLE "policy_versions" (
	"project_pk" bigint NOT NULL,
	"version" integer NOT NULL,
	"least_mode" text NOT NULL,
	"policy" text NOT NULL,
	"origin" text NOT NULL,
	"made_by_id" text,
	"made_by" text,
	"created_at" timestamp (3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "policy_versions_project_pk_version_pk" PRIMARY KEY("project_pk","version")
);
--> statement-breakpoint
ALTER TABLE "policy_versions" ADD CONSTRAINT "policy_versions_project_pk_projects_pk_fk" FOREIGN KEY ("project_pk") REFERENCES "public"."projects"("pk") ON DELETE no action ON UPDATE no action;