import { describe } from "vitest";
import { conversationTests } from "./common.ts";
import { useOffice } from "./office.ts";

describe("opencode", () => {
  const office = useOffice("opencode");
  conversationTests(office);
});
