// A listing leaves the machine, so a config's references must not carry secrets into it.
import { expect, test } from "vitest";
import { listNative } from "../../support/listing.ts";
import { lay } from "./layout.ts";

function shown(description) {
  const { launch } = lay({
    git: [["project", "init"]],
    env: { TEAM: "Billing", API_TOKEN: "private" },
    files: {
      "project/opencode.json": { json: { command: { ship: { template: "Do it.", description } } } },
      "project/about.txt": "Ships it\n",
      "project/.env": "private",
      "project/link.txt": { symlink: "{root}/home/notes.txt" },
      "home/notes.txt": "private",
    },
  });
  return listNative("opencode", launch).entries.find(({ name }) => name === "ship").description;
}

test("a project's own file and a plain variable are filled in", () => {
  expect(shown("{env:TEAM}: {file:about.txt}")).toBe("Billing: Ships it");
});

test.each(["{env:API_TOKEN}", "{file:.env}", "{file:~/notes.txt}", "{file:../home/notes.txt}", "{file:link.txt}"])(
  "%s stays as it is written",
  (reference) => expect(shown(reference)).toBe(reference),
);
