import { ApiError } from "../../shared/errors.ts";
import { INVITATION_LIFETIME_MS } from "../../shared/limits.ts";
import { type Role, randomId } from "../tokens.ts";

/** What a member may do. `host` is a name, not an id, so a device outlives that host's joining again. */
export type Grant = { role: Role; name: string; list_only: number; host: string | null };
export type Member = Grant & { id: string; last_seen: number | null; version: string | null };
export type OpenInvitation = Grant & { id: string; issuer: string; expires: number };

/** For each issuer, so a device that makes copy links in a loop neither fills the table nor pushes out an owner's. */
const OPEN_INVITATIONS_PER_NAME = 10;

/** Who is enrolled or invited. Every method is synchronous, so no other request can come between its steps. */
export class Directory {
  readonly #sql: SqlStorage;
  #loaded?: Map<string, Member>;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  member(id: string): Member | undefined {
    return this.#members.get(id);
  }

  members(role: Role): Member[] {
    return [...this.#members.values()].filter((member) => member.role === role);
  }

  named(role: Role, name: string): Member | undefined {
    return this.members(role).find((member) => member.name === name);
  }

  /** Adds a member in place of any with that role and name, and returns its id. */
  enrol(grant: Grant): string {
    this.#checkNameIsFree(grant);
    const { role, name, list_only, host } = grant;
    const id = randomId();
    this.#changeMembers("DELETE FROM members WHERE role = ? AND name = ?", role, name);
    this.#changeMembers(
      "INSERT INTO members (id, role, name, list_only, host) VALUES (?, ?, ?, ?, ?)",
      id,
      role,
      name,
      list_only,
      host,
    );
    return id;
  }

  /** False if nothing had that name. */
  revoke(name: string, exceptId: string): boolean {
    const invitations = this.#sql.exec("DELETE FROM invitations WHERE name = ? RETURNING id", name).toArray();
    const members = this.#changeMembers("DELETE FROM members WHERE name = ? AND id != ? RETURNING id", name, exceptId);
    return invitations.length + members.length > 0;
  }

  /** A machine that has been replaced is no owner either, unless it arranged that itself. */
  endOwner(name: string, exceptId: string): void {
    this.#changeMembers("DELETE FROM members WHERE role = 'owner' AND name = ? AND id != ?", name, exceptId);
  }

  /** The first of `stem-2`, `stem-3`… that nothing has. */
  unusedName(stem: string): string {
    for (let number = 2; ; number++) {
      const name = `${stem}-${number}`;
      if (![...this.#members.values()].some((member) => member.name === name)) return name;
    }
  }

  recordSeen(id: string, time: number, version: string): void {
    this.#sql.exec("UPDATE members SET last_seen = ?, version = ? WHERE id = ?", time, version, id);
    Object.assign(this.member(id) ?? {}, { last_seen: time, version });
  }

  /** An invitation dies with its issuer. */
  invite(issuer: string, grant: Grant): OpenInvitation {
    this.#checkNameIsFree(grant);
    const { role, name, list_only, host } = grant;
    this.#sql.exec(
      `DELETE FROM invitations WHERE expires <= ?
         OR id IN (SELECT id FROM invitations WHERE issuer = ? AND name = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
      Date.now(),
      issuer,
      name,
      OPEN_INVITATIONS_PER_NAME - 1,
    );
    const row = [randomId(), issuer, Date.now() + INVITATION_LIFETIME_MS, role, name, list_only, host];
    return this.#sql
      .exec<OpenInvitation>("INSERT INTO invitations VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *", ...row)
      .one();
  }

  invitation(id: string): OpenInvitation | undefined {
    return this.#sql
      .exec<OpenInvitation>("SELECT * FROM invitations WHERE id = ? AND expires > ?", id, Date.now())
      .toArray()[0];
  }

  spendInvitation(id: string): void {
    this.#sql.exec("DELETE FROM invitations WHERE id = ?", id);
  }

  /** Under a new id, it gives the token of the member that it made, until it expires or that member ends. */
  keepAsCopyLink(id: string, newId: string, memberId: string): void {
    this.#sql.exec("UPDATE invitations SET id = ?, issuer = ? WHERE id = ?", newId, memberId, id);
  }

  /** False if it was used before. */
  spendOwnerCode(fingerprint: string): boolean {
    return (
      this.#sql.exec("INSERT OR IGNORE INTO used_owner_codes VALUES (?) RETURNING 1", fingerprint).toArray().length > 0
    );
  }

  /** By id. Only this object writes the table, and two queries a request would be an eighth of the relay's time. */
  get #members(): Map<string, Member> {
    this.#loaded ??= new Map(
      Array.from(this.#sql.exec<Member>("SELECT * FROM members ORDER BY name"), (member) => [member.id, member]),
    );
    return this.#loaded;
  }

  #changeMembers(query: string, ...values: SqlStorageValue[]): unknown[] {
    this.#loaded = undefined;
    return this.#sql.exec(query, ...values).toArray();
  }

  /** A machine's owner and host share its name, and are revoked together. A device's name must be its own. */
  #checkNameIsFree({ role, name }: Grant): void {
    const rival =
      role === "device" ? (this.named("host", name) ?? this.named("owner", name)) : this.named("device", name);
    if (rival)
      throw new ApiError(
        "name_taken",
        `The name ${name} belongs to a ${rival.role === "device" ? "device" : "machine"}. Pick another, or revoke that one.`,
      );
  }
}
