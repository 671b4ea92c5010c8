// Run by the build, and not part of the Worker's bundle.
import * as z from "zod/mini";
import { HUB_ROUTES } from "../shared/hub-routes.ts";
import { ErrorBody, HOST_ROUTES, type Route } from "../shared/routes.ts";
import { VERSION } from "../shared/version.ts";

const IDEMPOTENCY_KEY = { name: "Idempotency-Key", in: "header", schema: { type: "string" } };

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  const add = (operationId: string, route: Route, prefix = ""): void => {
    const path = (prefix + route.path).replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describe(operationId, route, path) };
  };
  for (const [name, route] of Object.entries(HOST_ROUTES)) {
    add(name, route);
    add(`${name}OnHost`, route, "/hosts/:host");
  }
  for (const [name, route] of Object.entries(HUB_ROUTES)) add(name, route);

  return {
    openapi: "3.1.0",
    info: { title: "slashwire", version: VERSION },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: { Error: jsonSchema(ErrorBody) },
    },
  };
}

function describe(operationId: string, route: Route, path: string): object {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name = ""]) => name);
  const rest = jsonSchema(
    z.object(Object.fromEntries(Object.entries(route.input.shape).filter(([name]) => !inPath.includes(name)))),
  );
  const query = Object.entries(rest.properties ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    required: rest.required?.includes(name) ?? false,
    schema,
  }));
  const posts = route.method === "POST";

  return {
    operationId,
    summary: route.summary,
    description: `Needs: ${route.needs}.`,
    parameters: [
      ...inPath.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } })),
      ...(posts ? [] : query),
      ...(posts && route.needs === "run" ? [IDEMPOTENCY_KEY] : []),
    ],
    requestBody: posts ? { required: true, content: json(rest) } : undefined,
    responses: {
      200: { description: "The answer", content: json(jsonSchema(route.output)) },
      default: { description: "A refusal", content: json({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

/** Objects stay open, so that a client made from this document survives new fields. */
function jsonSchema(schema: z.ZodMiniType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}

function json(schema: object): object {
  return { "application/json": { schema } };
}
