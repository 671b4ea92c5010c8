/** A mistake that the user can mend. The command line prints its message alone, with no stack. */
export class UserError extends Error {}
