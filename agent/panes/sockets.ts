import { once } from "node:events";
import { type Dirent, readdirSync } from "node:fs";
import { connect } from "node:net";

const NOT_LISTENING = ["ENOENT", "ECONNREFUSED", "ENOTSOCK"];

export function meansNoServer(error: unknown): boolean {
  return error instanceof Error && "code" in error && NOT_LISTENING.includes(`${error.code}`);
}

/** A server that has ended can leave its socket behind. One that has hung still accepts, so this never waits. */
export async function isAbandoned(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return false;
  } catch (error) {
    return meansNoServer(error);
  } finally {
    socket.destroy();
  }
}

/** The sorted names of a folder's entries that stand for sessions. A folder that cannot be read has none. */
export function sessionNames(folder: string, isSession: (entry: Dirent) => boolean): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(isSession);
    return entries.map(({ name }) => name).sort();
  } catch {
    return [];
  }
}
