// A whole GET /commands: through the Worker and the hub on workerd, to the host agent and the disk, and back.
import { askClaude } from "../agents/conformance/ask-claude.ts";
import installAgents from "../agents/install.ts";
import { tempFolder } from "../support/files.ts";
import { startMockModel } from "../support/mock-model.ts";
import { machine } from "../support/slashwire.ts";
import { sender } from "./http.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";
import { SIZES, writeTree } from "./trees.ts";

const BATCH = 30;

export async function request(onEnd) {
  installAgents();
  const model = await startMockModel(onEnd);
  for (const size of SIZES) {
    const root = tempFolder(onEnd);
    const { launch, floor } = writeTree(root, "claude", size);
    const desk = machine(root, onEnd);
    // On the same Node as the floor.
    const { url, stop } = await desk.local([], { cwd: launch.cwd, node: process.execPath });
    const get = await sender(4_000, async (name) => (await desk.json(["pair", name, "--token"])).token);
    const address = `${url}/commands?pane=here&limit=5000`;

    const atMost = size === 250 ? 5 : undefined;
    const times = await medians(
      { floor, plain: () => get(address), gzip: () => get(address, { gzip: true }) },
      { seconds: 10 },
    );
    reportRatio(`${size} files, against the floor`, times.plain, times.floor, { atMost });
    reportRatio(`${size} files, gzipped, against the floor`, times.gzip, times.floor, { atMost });
    if (size === 250) {
      // Starting Claude Code empties the processor's caches, so ours takes its turn in a batch.
      const batch = async () => {
        for (let sent = 0; sent < BATCH; sent++) await get(address);
      };
      const turns = await medians({ claude: () => askClaude(launch, model.url), batch }, { rounds: 40, seconds: 20 });
      reportRatio(`${size} files, asking Claude Code against this`, turns.claude, turns.batch / BATCH, { atLeast: 25 });
    }
    await stop();
  }
}
