import type { ReactNode } from "react";
import { Anchor } from "@/components/shell/links";

interface Props {
  href: string;
  selected: boolean;
  onOpen: () => void;
  children: ReactNode;
}

/** A row's own link. It opens the details in place, which keeps the search and the page. */
export function RowLink({ href, selected, onOpen, children }: Props): ReactNode {
  return (
    <Anchor
      data-row
      href={href}
      aria-current={selected || undefined}
      className="quiet-link block py-0.5 font-medium normal-nums"
      onNavigate={(event) => {
        event.preventDefault();
        onOpen();
      }}
    >
      {children}
    </Anchor>
  );
}
