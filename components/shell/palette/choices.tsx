"use client";

import { Command } from "cmdk";
import { useRouter } from "next/navigation";
import { useContext, useEffect, useRef, useState, type ReactNode } from "react";
import { useCluster, useDebounced, useView } from "@/components/data/hooks";
import { SeverityBadge } from "@/components/ui/severity";
import { Url } from "@/components/views/answer";
import { LinksContext, ObjectName } from "@/components/views/links";
import { searchTextOf, urlSearchedFor, whyUnreadable } from "@/lib/routing/paste";
import type { SearchView } from "@/lib/server/views/search";
import { KIND_PAGES } from "../kinds";
import { useHref } from "../links";
import { NAVIGATION } from "../navigation";

type Choice = [address: string | undefined, label: ReactNode];

const PAGES = [
  ...Object.values(NAVIGATION)
    .flat()
    .flatMap(([title, path]) => (title === "Resources" ? [] : { title, path })),
  { title: "Route map", path: "/route-map" },
  ...Object.values(KIND_PAGES),
];

function useChoices(typed: string): { groups: [string, Choice[]][]; notice?: string } {
  const { namespace } = useCluster();
  const href = useHref();
  const links = useContext(LinksContext);
  const text = searchTextOf(typed).trim();
  const q = useDebounced(text);
  const query = useView<SearchView>("/views/search", { namespace, q }, { enabled: q !== "" });
  // Enter must never open what an earlier text found.
  const found = q === text ? query.data : undefined;
  const request = urlSearchedFor(typed);
  const traces: Choice[] = request
    ? [
        [
          links.href({ ...request, trace: request.url }),
          <>
            {request.method} <Url url={request.url} />
          </>,
        ],
      ]
    : [];
  const pages = PAGES.filter(({ title }) => title.toLowerCase().includes(text.toLowerCase()));
  const groups: Record<string, Choice[] | undefined> = {
    Trace: traces,
    Pages: pages.map(({ title, path }) => [href(path), title]),
    "Routes of a host": found?.hosts.map((host) => [
      href("/routes", { q: host }),
      <span key={host} className="code">
        {host}
      </span>,
    ]),
    Objects: found?.objects.map((object) => [
      links.href({ object }),
      <ObjectName key="name" object={object} />,
    ]),
    Findings: found?.findings.map(({ id, severity, summary }) => [
      links.href({ finding: id }),
      <>
        <SeverityBadge severity={severity} /> {summary}
      </>,
    ]),
  };
  const listed = Object.entries(groups).flatMap(([heading, choices = []]): [string, Choice[]][] =>
    choices.length > 0 ? [[heading, choices]] : [],
  );
  const problem = whyUnreadable(typed) ?? query.error?.message;
  const progress = found ? listed.length === 0 && "Nothing matches." : text && "Searching…";
  return { groups: listed, notice: problem ?? (progress || undefined) };
}

export function Choices({ onChosen }: { onChosen: () => void }): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const { groups, notice } = useChoices(typed);
  // The dialog opens after this has mounted, and then looks for the attribute, which React leaves out.
  useEffect(() => input.current?.setAttribute("autofocus", ""), []);

  function go(address: string | undefined): void {
    onChosen();
    if (address) router.push(address);
  }

  return (
    <Command label="URL, host, object or finding" shouldFilter={false} vimBindings={false} loop>
      <Command.Input
        ref={input}
        value={typed}
        onValueChange={setTyped}
        placeholder="A URL, curl command, host, object or finding"
        className="field w-full"
      />
      <Command.List className="mt-2 h-[min(24rem,50dvh)] overflow-y-auto">
        {groups.map(([heading, choices]) => (
          <Command.Group
            key={heading}
            heading={<p className="px-2.5 pt-2 pb-1 text-xs font-medium text-muted">{heading}</p>}
          >
            {choices.map(([address, label]) => (
              <Command.Item
                key={address}
                value={address}
                onSelect={() => go(address)}
                className="cursor-pointer rounded-md px-2.5 py-1.5 wrap-anywhere data-[selected=true]:bg-accent-soft"
              >
                {label}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p role="status" className="min-h-5 px-2.5 text-muted">
        {notice}
      </p>
    </Command>
  );
}
