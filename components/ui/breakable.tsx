import { Fragment, type ReactNode } from "react";

/** Lets a host, path or name wrap after a dot or a slash, and within a word only if that is long. */
export function Breakable({ text }: { text: string }): ReactNode {
  return text.match(/[^./-]{1,20}[./-]*|[./-]+/gu)?.map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
