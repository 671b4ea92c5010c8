import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A new folder, removed when `onEnd` fires. Tests pass vitest's `onTestFinished`. */
export function tempFolder(onEnd) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sw-")));
  onEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Writes `{path: text | {json} | {base64} | {symlink} | {directory}}` under `root`, filling in `{root}`. */
export function writeFiles(root, files) {
  const fill = (text) => text.replaceAll("{root}", root);
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(content.directory ? path : dirname(path), { recursive: true });
    if (typeof content === "string") writeFileSync(path, fill(content));
    else if ("json" in content) writeFileSync(path, fill(JSON.stringify(content.json)));
    else if ("base64" in content) writeFileSync(path, Buffer.from(content.base64, "base64"));
    else if ("symlink" in content) symlinkSync(fill(content.symlink), path);
  }
  return root;
}
