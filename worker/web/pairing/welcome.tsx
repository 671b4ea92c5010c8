import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Logo } from "../icon.tsx";
import { Notice, Prose } from "../notice.tsx";
import { PAIR_COMMAND } from "../wording.ts";
import type { Pairing } from "./use-pairing.ts";

export function Welcome({ pairing }: { pairing: Pairing }): VNode {
  return (
    <main class="scroll welcome">
      <div class="hero">
        <Logo size={64} />
        <h1>slashwire</h1>
        <p class={pairing.busy ? "quiet" : "quiet tagline"} role="status">
          {pairing.busy ? "Pairing this device…" : "Read, answer and steer the coding agents on your machines."}
        </p>
      </div>
      {pairing.message && <Notice {...pairing.message} />}
      {!pairing.busy && <PairingForm pairing={pairing} />}
    </main>
  );
}

function PairingForm({ pairing }: { pairing: Pairing }): VNode {
  const [link, setLink] = useState(pairing.link ?? "");

  function submit(event: Event): void {
    event.preventDefault();
    pairing.pair(link);
  }

  return (
    <form class="card padded" onSubmit={submit}>
      <h2>Pair this device</h2>
      <ol class="steps">
        <li>
          <Prose text={`On your computer, run ${PAIR_COMMAND}`} />
        </li>
        <li>Scan its QR code, or paste its link here</li>
      </ol>
      <input
        class="field"
        aria-label="Pairing link"
        placeholder="https://…/#pair=…"
        inputMode="url"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        required
        value={link}
        onInput={(event) => setLink(event.currentTarget.value)}
      />
      <button type="submit" class="button primary">
        Pair
      </button>
      <p class="quiet small">
        Already paired in this phone’s browser? Open “This device” there to make a link for the home-screen app.
      </p>
    </form>
  );
}
