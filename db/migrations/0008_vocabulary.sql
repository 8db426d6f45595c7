ALTER TABLE "runs" RENAME COLUMN "owner_id" TO "creator_id";--> statement-breakpoint
ALTER TABLE "reviews" RENAME COLUMN "model_claimed" TO "model_leased";--> statement-breakpoint
ALTER TABLE "calls" RENAME COLUMN "claim" TO "try_id";
