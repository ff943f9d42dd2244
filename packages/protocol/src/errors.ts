/** Every code that a failed call can carry, with when it is used. */
export const ERROR_CODES = {
  APPLICATION_NOT_CONNECTED: "No application that fits the tool is running, or its connection dropped.",
  APPLICATION_PAUSED: "The application is stopped in a debugger.",
  APPLICATION_EXITED: "The application has ended.",
  LAUNCH_FAILED: "A program could not be started or attached to.",
  WIDGET_NOT_FOUND: "No element matches, or the id belongs to one that is gone.",
  NOT_FOUND: "Something other than an element does not exist: a property, row, node, route, variable or tool.",
  AMBIGUOUS: "Several applications or elements match where one is needed.",
  NOT_ACTIONABLE: "A person could not do this now: the element is hidden, disabled, covered or read-only.",
  INVALID_ARGUMENT: "An argument is missing, misspelt or out of range.",
  INVALID_STATE: "The call makes no sense in the current state.",
  UNSUPPORTED: "This runtime cannot do it.",
  PERMISSION_DENIED: "A policy or the operating system forbids it.",
  TIMEOUT: "The condition did not come true, or the application did not answer, in time.",
  CANCELLED: "The caller cancelled the call.",
  PROTOCOL_ERROR: "The other end sent something that cannot be understood.",
  CACHE_ERROR: "A catalog file is corrupt, locked or from a newer release.",
  INTERNAL_ERROR: "A bug in qt-mcp-hub.",
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** Fields of a JSON object. Undefined ones are left out when it is written. */
export type Fields = Readonly<Record<string, unknown>>;

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === "string" && Object.hasOwn(ERROR_CODES, code);
}

/** A failure for the caller. The message says what was seen and what to do; details join it in the reply. */
export class HubError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Fields = {},
  ) {
    super(message);
  }
}

/** The GUI thread did not answer. The hub asks every adapter where it is, and adds that to the reply. */
export class UnresponsiveError extends HubError {
  constructor(timeoutMs: number, details: Fields = {}) {
    super(
      "TIMEOUT",
      `The application's GUI thread did not answer within ${timeoutMs} ms. It was left as it is: retry, or raise timeout_ms.`,
      details,
    );
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a failed system call, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The steps of a launch or an attach, in order. A failure names the one that it reached. */
export type LaunchStage = "resolve" | "prepare" | "start" | "connect" | "window";

export function launchFailed(stage: LaunchStage, message: string, details: Fields = {}): HubError {
  return new HubError("LAUNCH_FAILED", message, { ...details, stage });
}

/** Resolves to undefined where the work finds that its element is gone. */
export function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof HubError && error.code === "WIDGET_NOT_FOUND") return undefined;
    throw error;
  });
}

export function isRecord(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === "object" && value !== null;
}
