import { readOnThisThread } from "../../agent/system/disk-threads.ts";

// So that coverage and mocks reach the readers. The end-to-end tests run them on their threads.
readOnThisThread();
