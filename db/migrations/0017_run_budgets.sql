ALTER TABLE "runs" ADD COLUMN "extended_budgets" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "worked_ms" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "worked_until" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "usage_asked_at" timestamp (3) with time zone;