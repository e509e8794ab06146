import type { Status } from "./status.js";
import type { Reason } from "./v1.js";

/** A call that the server refused, or that did not reach it. */
export class TablewrightError extends Error {
  override readonly name = this.constructor.name;

  constructor(
    message: string,
    /** The gRPC status. */
    readonly code: Status,
    /** `Reason.UNSPECIFIED` if the server gave none, or one that this client does not know. */
    readonly reason: Reason,
    /** The reason as the server sent it, such as "MUST_FOLLOW_SUIT" or a plug-in's own code. */
    readonly reasonName = "",
  ) {
    super(message);
  }
}

/** The server said no, and changed nothing. */
export class RefusalError extends TablewrightError {}

/** The request is malformed, or its state is impossible or altered. */
export class InvalidRequestError extends RefusalError {}

/** The rules do not allow it now. The message is fit to show to the player. */
export class IllegalActionError extends RefusalError {}

/** The game has moved on. Call `Game.catchUp`, and choose again. */
export class StaleStateError extends RefusalError {}

/** The API key is missing or wrong. */
export class UnauthenticatedError extends RefusalError {}

/** The token is not this game's, or its role may not do this. */
export class PermissionDeniedError extends RefusalError {}

/** The server has no such game. */
export class NotFoundError extends RefusalError {}

/** The request id has created a game with other arguments. */
export class AlreadyExistsError extends RefusalError {}

/** The request is past a fixed limit. Repeating it will not help. */
export class LimitExceededError extends RefusalError {}

/** The log has lost entries, or has others in their place. Save the receipt, and tell the operator. */
export class DataLossError extends RefusalError {}

/** The retries ran out, and the outcome is unknown. The same call is safe to repeat. */
export class UnavailableError extends TablewrightError {}

/** A fault in the server or a plug-in, or a reply that no Tablewright would give. */
export class ServerFaultError extends TablewrightError {}
