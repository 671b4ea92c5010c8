// Replies in place of a host's, for states that the stand-in agent cannot reach.

/** The pane shows the returned object, which a test may change. Each action is noted in its `acted`, and changes nothing. */
export async function scriptScreen(page, fields) {
  const screen = { text: "", status: "idle", revision: "1", acted: [], ...fields };
  await page.route(/\/screen(\?|$)/, (route) => route.fulfill({ json: screen }));
  await page.route(/\/(answer|keys|mode|interrupt)$/, (route) => {
    const { instance: _, ...body } = route.request().postDataJSON();
    screen.acted.push(body);
    return route.fulfill({ json: screen });
  });
  return screen;
}

/** Serves the returned object's `messages` in pages, as a host does. A message's id is its position unless it has one. */
export async function scriptConversation(page, messages) {
  const record = { conversation: "first", messages };
  const all = () => record.messages.map((message, index) => ({ id: `${index}`, ...message }));
  await page.route("**/messages/*", (route) => route.fulfill({ json: all()[route.request().url().split("/").at(-1)] }));
  await page.route("**/messages?*", (route) => {
    const query = new URL(route.request().url()).searchParams;
    const end = Number(query.get("before") ?? record.messages.length);
    const start = Math.max(end - Number(query.get("limit")), 0);
    const before = start > 0 ? `${start}` : undefined;
    const json = { conversation: record.conversation, status: "idle", before, messages: all().slice(start, end) };
    return route.fulfill({ json });
  });
  await page.reload();
  return record;
}

/** Takes away what a host from before the conversation and the questions does not have. */
export async function makeHostOlder(page) {
  await page.route(/\/(messages\?.*|answer|interrupt|draft|mode)$/, (route) =>
    route.fulfill({ status: 404, json: { error: "host_too_old", detail: "Upgrade it." } }),
  );
  await page.route(/\/(screen(\?.*)?|keys)$/, async (route) => {
    // The test may have ended meanwhile.
    const response = await route.fetch().catch(() => undefined);
    const reply = await response?.json().catch(() => undefined);
    if (!reply) return;
    const { text, status, revision, error, detail } = reply;
    await route.fulfill({ status: response.status(), json: { text, status, revision, error, detail } });
  });
  await page.reload();
}

export const asking = (labels, more = {}) => ({
  status: "blocked",
  question: {
    title: "Do you want to proceed?",
    text: "touch approved",
    multiple: false,
    options: labels.map((label, index) => ({
      id: `${index + 1}`,
      selected: false,
      takes_text: false,
      ...(typeof label === "string" ? { label } : label),
    })),
    ...more,
  },
});

export const numbered = (count, noun = "Message") =>
  Array.from({ length: count }, (_, index) => `${noun} ${index + 1}.`);

/** Runs in the page, until every earlier message has loaded. */
export async function scrollToStart(view) {
  while (view.querySelector(".start button")) {
    view.scrollTop = -view.scrollHeight;
    await new Promise(requestAnimationFrame);
  }
}
