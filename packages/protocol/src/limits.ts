/** Hosts give up on a call after 60 s. Tools clamp their waits to this, and report that they are still waiting. */
export const MAX_WAIT_MS = 50_000;
/** The pipeline ends any call that outlives its own waits. */
export const CALL_DEADLINE_MS = 57_000;
/** How long a GUI thread may stay silent when the call names no `timeout_ms`. */
export const DEFAULT_PATIENCE_MS = 10_000;

export const DEFAULT_REPLY_TOKENS = 8_000;
export const MAX_REPLY_TOKENS = 500_000;
/** Outlines and JSON full of ids tokenise worse than prose. */
const CHARACTERS_PER_TOKEN = 3;
export const MAX_PICTURE_SIDE = 2_000;

export const LOG_ENTRIES_KEPT = 2_000;
export const LOG_MESSAGE_CHARACTERS = 4_000;
export const ELEMENT_IDS_KEPT = 100_000;

/** How many characters of text a reply may have. */
export function replyCharacters(maxTokens: number = DEFAULT_REPLY_TOKENS): number {
  return maxTokens * CHARACTERS_PER_TOKEN;
}
