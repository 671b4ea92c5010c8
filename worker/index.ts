import { app } from "./app.ts";
import { checkConfigured } from "./auth.ts";
import type { Env } from "./env.ts";
import { errorReply, toResponse } from "./response.ts";

export { Hub } from "./hub/hub.ts";

export default {
  fetch(request, env, context): Response | Promise<Response> {
    try {
      checkConfigured(env);
    } catch (error) {
      return toResponse(errorReply(error));
    }
    return app.fetch(request, env, context);
  },
} satisfies ExportedHandler<Env>;
