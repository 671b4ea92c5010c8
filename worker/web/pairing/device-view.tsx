import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../api.ts";
import { Bar } from "../bar.tsx";
import { copy } from "../clipboard.ts";
import { type Message, Notice, Prose } from "../notice.tsx";
import { NotificationsCard } from "../notifications/controls.tsx";
import { endSubscription } from "../notifications/subscription.ts";
import { useLive } from "../use-live.ts";
import { allowDevice, explain } from "../wording.ts";

/** How soon the view notices that the device was revoked. */
const REFRESH_MS = 5_000;

export function DeviceView({ api, onSignOut }: { api: Api; onSignOut: () => void }): VNode {
  const { value: device, failure } = useLive(api.device, () => REFRESH_MS);

  function signOut(): void {
    if (!confirm("Sign out here? You will need a new pairing link to come back.")) return;
    void endSubscription(api).catch(() => {});
    location.replace("#home");
    onSignOut();
  }

  return (
    <>
      <Bar title="This device" />
      <main class="scroll">
        {failure && <Notice {...explain(failure)} />}
        <section class="card padded">
          <h2 class="line">{device?.name ?? "Paired"}</h2>
          <p class="quiet">
            {device &&
              `${device.list_only ? "Lists" : "Lists and runs"} commands on ${device.host ?? "all your machines"}. `}
            {device?.list_only && <Prose text={allowDevice(device.name)} />}
          </p>
        </section>
        <NotificationsCard />
        <InstallCard api={api} />
        <section class="card padded">
          <button type="button" class="button" onClick={signOut}>
            Sign out
          </button>
          <p class="quiet small">
            <Prose
              text={`To cut off this device and all its copies, run \`slashwire revoke ${device?.name ?? "NAME"}\`.`}
            />
          </p>
        </section>
      </main>
    </>
  );
}

function InstallCard({ api }: { api: Api }): VNode {
  const [links, setLinks] = useState(0);
  return (
    <section class="card padded">
      <h2>Put it on your home screen</h2>
      <p class="quiet">Safari forgets the pairing of a page that is not installed, after seven days with no visit.</p>
      <ol class="steps">
        <li>In the browser’s share sheet or menu, choose “Add to Home Screen”</li>
        <li>On an iPhone the app starts unpaired: make a link here, and paste it there</li>
      </ol>
      {links > 0 && <InstallLink key={links} api={api} />}
      <button type="button" class={links > 0 ? "button" : "button primary"} onClick={() => setLinks(links + 1)}>
        {links > 0 ? "Make another link" : "Make a link"}
      </button>
    </section>
  );
}

function InstallLink({ api }: { api: Api }): VNode | null {
  const { value, failure } = useLive(api.copyDevice);
  const [message, setMessage] = useState<Message>();
  if (!value) return failure ? <Notice {...explain(failure)} /> : null;
  return (
    <>
      <input class="field" aria-label="Link for the installed app" readOnly value={value.link} />
      <button
        type="button"
        class="button primary"
        onClick={() => copy(value.link, "Paste it in the app. It works once, for ten minutes.").then(setMessage)}
      >
        Copy link
      </button>
      {message && <Notice {...message} />}
    </>
  );
}
