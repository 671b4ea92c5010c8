import { herdr } from "./herdr/index.ts";
import type { Multiplexer } from "./multiplexer.ts";
import { tmux } from "./tmux/index.ts";

export const MULTIPLEXERS: readonly Multiplexer[] = [herdr, tmux];
