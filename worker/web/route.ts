// Where the user is, kept in the fragment so that Back and reloading work and the relay never sees it.
import { useEffect, useState } from "preact/hooks";

export type Route = { view: "home" } | { view: "device" } | { view: "pane"; host: string; pane: string };

export const DEVICE_LINK = "#device";

export function paneLink(host: string, pane: string): string {
  return `#${new URLSearchParams({ host, pane })}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

function currentRoute(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  const host = fields.get("host");
  const pane = fields.get("pane");
  if (host && pane) return { view: "pane", host, pane };
  return { view: location.hash === DEVICE_LINK ? "device" : "home" };
}
