import { json } from "./replies";

type Method = "DELETE" | "GET" | "PATCH" | "POST" | "PUT";
type Answer = (request: Request) => Response;

/**
 * Handlers for the methods that a route does not take. Next.js would answer those with an empty
 * 405, where every other error of the API has a body.
 */
export function onlyMethods<Taken extends Method>(
  ...taken: Taken[]
): Record<Exclude<Method, Taken> | "OPTIONS", Answer> {
  const implied = taken.some((method) => method === "GET") ? ["HEAD", "OPTIONS"] : ["OPTIONS"];
  const allow = [...taken, ...implied].sort().join(", ");
  const refuse: Answer = ({ method, url }) => {
    const message = `${new URL(url).pathname} does not take ${method}. Check the method against the HTTP API's docs.`;
    const response = json({ error: { code: "method-not-allowed", message } }, 405);
    response.headers.set("allow", allow);
    return response;
  };
  const handlers: Record<Method | "OPTIONS", Answer> = {
    DELETE: refuse,
    GET: refuse,
    PATCH: refuse,
    POST: refuse,
    PUT: refuse,
    OPTIONS: () => new Response(null, { status: 204, headers: { allow } }),
  };
  return handlers;
}
