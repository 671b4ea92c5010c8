import type { Multiplexer } from "./multiplexer.ts";
import { tmux } from "./tmux/index.ts";

export const MULTIPLEXERS: readonly Multiplexer[] = [tmux];
