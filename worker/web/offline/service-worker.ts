// Answers a visit that finds no network with a page that says so. It stores nothing, and leaves every other request alone.
import "./show-notifications.ts";

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

/** It reloads its own address, which may hold a pairing link. */
const OFFLINE_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>slashwire</title>
<style>
html { color-scheme: light dark; font: 1rem/1.5 -apple-system, Roboto, Inter, system-ui, sans-serif; background: #f6f4ef }
main { max-width: 22rem; margin: 28vh auto 0; padding: 0 1.5rem }
h1 { font-size: 1.5rem; margin: 0 }
button { width: 100%; padding: .75rem; border: 0; border-radius: .875rem; font: inherit; font-weight: 600;
  background: #b4470b; color: #fff }
@media (prefers-color-scheme: dark) { html { background: #131416 } button { background: #ff9a52; color: #241204 } }
</style>
<main>
<h1>No connection</h1>
<p>slashwire cannot reach its relay. Check this device’s network. The page keeps trying.</p>
<button onclick="location.reload()">Try again</button>
</main>
<script>setInterval(() => fetch("/", { method: "HEAD" }).then(() => location.reload(), () => {}), 2000)</script>`;

const HEADERS = {
  "Content-Type": "text/html",
  "Content-Security-Policy":
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'",
};

addEventListener("fetch", (event) => {
  const visit = event as FetchEvent;
  if (visit.request.mode !== "navigate") return;
  visit.respondWith(fetch(visit.request).catch(() => new Response(OFFLINE_PAGE, { status: 503, headers: HEADERS })));
});
