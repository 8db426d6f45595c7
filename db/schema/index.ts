export * from "./attempts";
export * from "./calls";
export { dbNow } from "./columns";
export * from "./credentials";
export * from "./events";
export * from "./people";
export * from "./projects";
export * from "./reviews";
export * from "./runs";
