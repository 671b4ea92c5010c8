import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { MutedPane } from "../../../shared/notifications.ts";
import { type Api, asFailure, Failure } from "../api.ts";
import { Button } from "../button.tsx";
import { type Message, Notice } from "../notice.tsx";
import { explain } from "../wording.ts";
import { endSubscription, NotificationsContext, startSubscription, useNotifications } from "./subscription.ts";

const BLOCKED: Message = { title: "Notifications are blocked", advice: "Allow them in this device’s settings." };

export function NotificationsProvider({ api, children }: { api: Api; children: VNode }): VNode {
  return <NotificationsContext.Provider value={useNotifications(api)}>{children}</NotificationsContext.Provider>;
}

export function NotificationsCard(): VNode {
  const { api, settings, setSettings } = useContext(NotificationsContext);
  const [message, setMessage] = useState<Message>();
  const [isBusy, setBusy] = useState(false);

  async function toggle(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    try {
      const changed = await (settings ? endSubscription : startSubscription)(api);
      setSettings(changed);
      setMessage(settings || changed ? undefined : BLOCKED);
    } catch (error) {
      setMessage(error instanceof Failure ? explain(error) : { title: "The browser refused", advice: `${error}` });
    }
    setBusy(false);
  }

  return (
    <section class="card padded">
      <h2>Notifications</h2>
      {"PushManager" in window ? (
        <>
          <p class="quiet">When an agent asks something, or ends its turn.</p>
          {message && <Notice {...message} />}
          <Button class={settings ? "button" : "button primary"} busy={isBusy} onClick={toggle}>
            Turn {settings ? "off" : "on"}
          </Button>
        </>
      ) : (
        <p class="quiet">
          {/* Only Safari's engine has `standalone`, and on iOS only an installed page has push. */}
          {(navigator as { standalone?: boolean }).standalone === false
            ? "On an iPhone or iPad, put slashwire on your home screen first, and turn them on there."
            : "This browser cannot receive them."}
        </p>
      )}
    </section>
  );
}

/** Shown only while notifications are on. */
export function MuteButton({ host, pane, instance }: MutedPane): VNode | null {
  const { api, settings, setSettings } = useContext(NotificationsContext);
  if (!settings) return null;
  const isMuted = settings.muted.some((each) => each.host === host && each.pane === pane && each.instance === instance);
  const toggle = (): unknown =>
    api.mute({ host, pane, instance }, !isMuted).then(setSettings, (error) => alert(explain(asFailure(error)).title));
  return <Button icon={isMuted ? "muted" : "bell"} label="Mute this pane" pressed={isMuted} onClick={toggle} />;
}
