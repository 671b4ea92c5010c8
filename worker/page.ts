// Serves the phone page, whose files are embedded in the bundle.
import { Hono } from "hono";
import { etag } from "hono/etag";

/** By URL path. The build defines it: see scripts/build-page.js. */
declare const PAGE_FILES: Record<string, { type: string; etag: string; base64: string }>;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types service-worker",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
  "Referrer-Policy": "no-referrer",
  "Strict-Transport-Security": "max-age=31536000",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  // Checked on every visit, so that a deploy reaches installed copies at once.
  "Cache-Control": "no-cache",
};

export const page = new Hono();

for (const [path, file] of Object.entries(PAGE_FILES)) {
  const bytes = Uint8Array.fromBase64(file.base64);
  const headers = { ...HEADERS, "Content-Type": file.type, ETag: file.etag };
  // Given a tag, the middleware hashes nothing, and only answers 304.
  page.get(path, etag(), (context) => context.body(bytes, 200, headers));
}
