import { messageOf } from "@/lib/shared/errors";

export type Attempt<T> = { value: T; problem?: undefined } | { value?: undefined; problem: string };

/** A report is untrusted input, so one part that fails must not blank the page. */
export function attempt<T>(compute: () => T): Attempt<T> {
  try {
    return { value: compute() };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
