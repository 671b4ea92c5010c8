import type { VNode } from "preact";
import type { ScreenReply } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";
import { Icon } from "../icon.tsx";
import type { Actions } from "./use-actions.ts";
import type { PaneControls } from "./use-controls.ts";
import { offersStop } from "./use-feed.ts";

interface Props {
  screen: ScreenReply;
  controls: PaneControls;
  actions: Actions;
}

/** The mode and Stop, beside the composer's Send. */
export function Tools({ screen, controls, actions }: Props): VNode {
  const { mode, modes = [mode] } = screen;
  return (
    <>
      {mode && (
        <label class="mode">
          <span class="line">{mode}</span>
          <Icon name="expand" />
          <select aria-label="Mode" value={mode} onChange={(event) => controls.switchMode(event.currentTarget.value)}>
            {modes.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
      )}
      {offersStop(screen, actions.failure) && (
        <Button class="round stop" icon="stop" label="Stop" busy={actions.isBusy("stop")} onClick={controls.stop} />
      )}
    </>
  );
}
