import type { Message } from "./notice.tsx";

/** Call it straight from a tap: Safari refuses the clipboard after an `await`. */
export async function copy(text: string, advice: string): Promise<Message> {
  try {
    await navigator.clipboard.writeText(text);
    return { title: "Copied", advice, calm: true };
  } catch {
    return { title: "The browser refused to copy", advice: "Select the text and copy it by hand." };
  }
}
