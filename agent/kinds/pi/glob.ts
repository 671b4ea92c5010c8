import { dirname } from "node:path";
import type { Scan } from "../../files/scan.ts";
import { children, type Item, itemAt } from "../../files/walk.ts";
import { picomatch } from "../../system/libraries.ts";

/** The files and folders that a glob in a package's manifest matches, by path. Dot files never match. */
export function expandGlob(scan: Scan, folder: string, glob: string): Item[] {
  const visible = (parent: Item): Item[] => children(scan, parent).filter(({ name }) => !name.startsWith("."));
  const everything = (item: Item): Item[] => [
    item,
    ...visible(item).flatMap((child) => (child.isLink ? child : everything(child))),
  ];
  const step = (items: Item[], segment: string): Item[] => {
    const folders = items.filter(({ isFolder }) => isFolder);
    if (segment === "" || segment === ".") return folders;
    if (segment === "..") return folders.flatMap(({ path }) => itemAt(scan, dirname(path)) ?? []);
    if (segment === "**") return [...new Map(folders.flatMap(everything).map((item) => [item.path, item])).values()];
    const isMatch = picomatch()(segment, { posix: true });
    return folders.flatMap(visible).filter(({ name }) => isMatch(name));
  };

  const root = itemAt(scan, folder);
  const matches = glob.split("/").reduce(step, root ? [root] : []);
  return matches.sort((a, b) => (a.path < b.path ? -1 : 1));
}
