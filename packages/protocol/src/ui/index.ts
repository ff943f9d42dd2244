export type * from "./driver.ts";
export * from "./element.ts";
export type * from "./facets.ts";
export * from "./locator.ts";
