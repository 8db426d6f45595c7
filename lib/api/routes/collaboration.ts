import { z } from "zod";
import {
  AssignmentInput,
  Away,
  AwayInput,
  Comment,
  CommentInput,
  PersonRef,
  ViewersQuery,
} from "@/lib/contract/collaboration";
import { Id, pageOf } from "@/lib/contract/fields";
import { Review } from "@/lib/contract/reviews";
import { assignReview } from "@/lib/server/collaboration/assign";
import { getAway, setAway } from "@/lib/server/collaboration/away";
import { addComment, listComments, removeComment } from "@/lib/server/collaboration/comments";
import { listViewers } from "@/lib/server/collaboration/open-cards";
import { IdParams, installRoute, route } from "../route";

export const collaborationRoutes = [
  route({
    method: "PUT",
    path: "/reviews/{id}/assignee",
    summary: "Hand a review to a person, or to nobody",
    params: IdParams,
    body: AssignmentInput,
    reply: Review,
    handle: (ctx, { params, body }) => assignReview(ctx, params.id, body),
  }),
  route({
    method: "GET",
    path: "/reviews/{id}/comments",
    summary: "Read people's comments on a review",
    params: IdParams,
    reply: pageOf(Comment),
    handle: (ctx, { params }) => listComments(ctx, params.id),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/comments",
    summary: "Comment on a review, for people only",
    params: IdParams,
    body: CommentInput,
    reply: Comment,
    status: 201,
    handle: (ctx, { params, body }) => addComment(ctx, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/reviews/{id}/comments/{comment_id}",
    summary: "Remove a comment",
    params: IdParams.extend({ comment_id: Id }),
    reply: z.object({}),
    async handle(ctx, { params }) {
      await removeComment(ctx, params.id, params.comment_id);
      return {};
    },
  }),
  route({
    method: "GET",
    path: "/reviews/{id}/viewers",
    summary: "Who else has a review's card open",
    params: IdParams,
    query: ViewersQuery,
    reply: pageOf(PersonRef),
    handle: (ctx, { params, query }) => listViewers(ctx, params.id, query.here),
  }),
  installRoute({
    method: "GET",
    path: "/account/away",
    summary: "Whether you are away",
    reply: Away,
    handle: (ctx) => getAway(ctx),
  }),
  installRoute({
    method: "PUT",
    path: "/account/away",
    summary: "Say that you are away, or back",
    body: AwayInput,
    reply: Away,
    handle: (ctx, { body }) => setAway(ctx, body),
  }),
];
