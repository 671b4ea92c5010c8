import { basename } from "node:path";
import { type Dirent, lstat, readFolder, resolveLinks, type Stats, stat } from "./disk.ts";
import { MAX_DEPTH, type Scan, Share } from "./scan.ts";

/** A regular file or a folder, or a link to one. Pipes, devices and dead links never become items. */
export interface Item {
  name: string;
  /** As it was reached, through any links. */
  path: string;
  /** With every link resolved. */
  real: string;
  /** From the folder that the search began in, joined by `/`; empty for that folder itself. */
  relative: string;
  /** 0 for the folder that the search began in, 1 for what it holds. */
  depth: number;
  isFolder: boolean;
  isLink: boolean;
  parent?: Item;
  /** What it may cost once the search is past its limits. */
  share: Share;
}

/** What is at `path`, as the start of a search. */
export function itemAt(scan: Scan, path: string): Item | undefined {
  const start = { name: basename(path), path, real: path, relative: "", depth: 0, isFolder: false, isLink: false };
  return lookUp(scan, { ...start, share: new Share() }, true);
}

/** A folder that one search has found, as the start of another. */
export function asStart(folder: Item): Item {
  return { ...folder, relative: "", depth: 0, parent: undefined };
}

/** One named entry of a folder, without listing the rest. */
export function childOf(scan: Scan, folder: Item, name: string): Item | undefined {
  return scan.mayOpen(folder, "finding") ? lookUp(scan, below(folder, name, folder.share), false) : undefined;
}

/** What a folder holds, in code-unit order. Empty for a missing folder, a file, and a link back to a folder above. */
export function children(scan: Scan, start: Item | string): Item[] {
  const folder = typeof start === "string" ? itemAt(scan, start) : start;
  if (!folder?.isFolder || !mayEnter(scan, folder)) return [];
  let entries: Dirent[];
  try {
    entries = readFolder(folder.path);
  } catch (error) {
    return scan.failed(folder.path, error) ?? [];
  }
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  entries.length = scan.takeNames(folder.path, entries.length);

  // Half of a folder's share is for its own files and links, and its subfolders divide the other half.
  const ownShare = folder.share.part(1 / 2);
  const items = entries
    .map((entry) => classify(scan, below(folder, entry.name, ownShare), entry))
    .filter((item) => item !== undefined);
  const subfolders = items.filter(({ isFolder }) => isFolder);
  for (const subfolder of subfolders) subfolder.share = folder.share.part(1 / 2 / subfolders.length);
  return items;
}

/**
 * Every file below `root`, depth first. `choose` is given what each folder holds,
 * and returns the files to keep and the folders to enter.
 */
export function walk(scan: Scan, root: Item | string, choose: (items: Item[]) => Item[] = (items) => items): Item[] {
  const files: Item[] = [];
  const visit = (folder: Item | string): void => {
    for (const item of choose(children(scan, folder))) {
      if (item.isFolder) visit(item);
      else files.push(item);
    }
  };
  visit(root);
  return files;
}

function mayEnter(scan: Scan, folder: Item): boolean {
  if (folder.depth > MAX_DEPTH) return scan.cutAt(folder.path, `it is more than ${MAX_DEPTH} folders deep`);
  for (let above = folder.parent; above; above = above.parent) {
    if (above.real !== folder.real) continue;
    scan.skip(folder.path, "ignored", "it is a link back to a folder above it");
    return false;
  }
  return scan.mayOpen(folder, "finding");
}

/** Its real path follows from its folder's, which saves a system call for everything but links. */
function below(parent: Item, name: string, share: Share): Item {
  return {
    name,
    path: `${parent.path}/${name}`,
    real: `${parent.real}/${name}`,
    relative: parent.depth === 0 ? name : `${parent.relative}/${name}`,
    depth: parent.depth + 1,
    isFolder: false,
    isLink: false,
    parent,
    share,
  };
}

function lookUp(scan: Scan, item: Item, mayBeBehindLinks: boolean): Item | undefined {
  try {
    const type = lstat(item.path);
    if (type && mayBeBehindLinks && !type.isSymbolicLink()) item.real = resolveLinks(item.path);
    return type && classify(scan, item, type);
  } catch (error) {
    return scan.failed(item.path, error);
  }
}

function classify(scan: Scan, item: Item, type: Dirent | Stats): Item | undefined {
  if (type.isSymbolicLink()) return follow(scan, item);
  item.isFolder = type.isDirectory();
  return item.isFolder || type.isFile() ? item : scan.skip(item.path, "broken", "it is not a regular file");
}

function follow(scan: Scan, link: Item): Item | undefined {
  if (!scan.mayOpen(link, "finding")) return undefined;
  try {
    link.isLink = true;
    link.real = resolveLinks(link.path);
    return classify(scan, link, stat(link.real));
  } catch {
    return scan.skip(link.path, "broken", "it is a link that leads nowhere");
  }
}
