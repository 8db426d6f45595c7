DROP INDEX "deliveries_due";--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "last_result" text;--> statement-breakpoint
CREATE INDEX "deliveries_due_by_channel" ON "deliveries" USING btree ("channel_pk","due_at") WHERE status = 'pending';