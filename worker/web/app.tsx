import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Api, createApi } from "./api.ts";
import { Home } from "./home/home.tsx";
import { Notice } from "./notice.tsx";
import { NotificationsProvider } from "./notifications/controls.tsx";
import { DeviceView } from "./pairing/device-view.tsx";
import { type Pairing, usePairing } from "./pairing/use-pairing.ts";
import { Welcome } from "./pairing/welcome.tsx";
import { PaneView } from "./pane/pane-view.tsx";
import { paneLink, useRoute } from "./route.ts";

export function App(): VNode {
  const pairing = usePairing();
  const { token, revoked, busy } = pairing;
  const api = useMemo(() => (token ? createApi(token, revoked) : undefined), [token]);
  return api && !busy ? (
    <NotificationsProvider key={token} api={api}>
      <Paired api={api} pairing={pairing} />
    </NotificationsProvider>
  ) : (
    <Welcome pairing={pairing} />
  );
}

function Paired({ api, pairing }: { api: Api; pairing: Pairing }): VNode {
  useLayoutEffect(api.listen, [api]);
  const route = useRoute();
  if (route.view === "pane") {
    return <PaneView key={paneLink(route.host, route.pane)} api={api} hostName={route.host} paneId={route.pane} />;
  }
  if (route.view === "device") return <DeviceView api={api} onSignOut={pairing.signOut} />;
  return <Home api={api}>{pairing.message && <Notice {...pairing.message} onDismiss={pairing.dismiss} />}</Home>;
}
