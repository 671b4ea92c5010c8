import { ApiError } from "../shared/errors.ts";
import type { Route } from "../shared/routes.ts";
import { isSafeForTokens } from "../shared/urls.ts";
import type { Env } from "./env.ts";
import { type Claims, verifyOwnerCode, verifyToken } from "./tokens.ts";

/** A deployment has one hub. Tokens name theirs, so more can be added without reissuing any. */
export const FIRST_HUB = "main";
const MIN_SECRET_LENGTH = 32;

/** Whose signature was good. Whether the id is still enrolled is for the hub to say. */
export type Caller = Pick<Claims, "hub" | "id">;

export function checkConfigured({ SIGNING_SECRET }: Partial<Env>): void {
  if (!isStrong(SIGNING_SECRET)) {
    throw new ApiError(
      "not_configured",
      `The Worker needs a SIGNING_SECRET of at least ${MIN_SECRET_LENGTH} characters. Run \`slashwire deploy\`.`,
    );
  }
}

export async function authenticate(request: Request, env: Env, needs: Route["needs"]): Promise<Caller> {
  requireTls(request);
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (!bearer) throw new ApiError("unauthorized", "Send `Authorization: Bearer <token>`. `slashwire pair` makes one.");
  return needs === "owner code" ? authenticateOwnerCode(bearer, env) : checkToken(bearer, env, needs);
}

export function requireTls(request: Request): void {
  if (!isSafeForTokens(new URL(request.url))) throw new ApiError("tls_required", "Use https.");
}

export async function checkToken(bearer: string, env: Env, needs: Route["needs"]): Promise<Caller> {
  const claims = await verifyToken(env.SIGNING_SECRET, bearer);
  if (!claims) throw new ApiError("unauthorized", "This relay did not issue that token. Pair or join again.");
  const role = needs === "list" || needs === "run" ? "device" : needs;
  if (claims.role !== role)
    throw new ApiError("wrong_role", `This route takes ${role} tokens, not ${claims.role} tokens.`);
  return claims;
}

async function authenticateOwnerCode(code: string, { SIGNING_SECRET, OWNER_CODE }: Env): Promise<Caller> {
  const id = isStrong(OWNER_CODE) && (await verifyOwnerCode(SIGNING_SECRET, code, OWNER_CODE));
  if (!id) {
    throw new ApiError(
      "unauthorized",
      `That is not the Worker's OWNER_CODE, which needs at least ${MIN_SECRET_LENGTH} characters. Run \`slashwire deploy\`.`,
    );
  }
  return { hub: FIRST_HUB, id };
}

function isStrong(secret: string | undefined): secret is string {
  return secret !== undefined && secret.length >= MIN_SECRET_LENGTH;
}
