import { Command, InvalidArgumentError, Option } from "commander";
import { SEVERITIES } from "@/lib/checks/types";
import { TARGETS } from "@/lib/migrate/types";
import { JOB_BUDGET, TEAM_FLAGS } from "@/lib/server/options";
import { closest } from "@/lib/shared/text";
import pkg from "@/package.json";
import { EXIT, type ExitStatus, type SourceFlags } from "./flags";

type Run = (flags: never, operands: string[]) => Promise<ExitStatus>;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function parseLimit(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999999.");
}

function withJobOptions(command: Command): Command {
  const { memoryMb, seconds } = JOB_BUDGET;
  return command
    .option("--job-memory <MB>", `the heap of a heavy job (default: ${memoryMb})`, parseLimit)
    .option("--job-timeout <seconds>", `how long one may run (default: ${seconds})`, parseLimit);
}

function output(...formats: string[]): Option {
  return new Option("-o, --output <format>", "what to print").choices(formats).default(formats[0]);
}

/** On the program rather than each command, so that they may come first, as in kubectl. */
function withSourceOptions(program: Command): Command {
  return program
    .option("--kubeconfig <file>", "the kubeconfig to use, as in kubectl")
    .option("--context <name>", "the kubeconfig context to use")
    .option("-n, --namespace <name>", "only this namespace; also for manifests that name none")
    .addOption(new Option("-A, --all-namespaces", "the default").conflicts("namespace").hideHelp())
    .option(
      "-f, --filename <path>",
      "read a file, a folder or - in place of a cluster (repeatable)",
      collect,
    )
    .option(
      "--exclude <glob>",
      "with -f: skip the files and folders that match (repeatable)",
      collect,
    )
    .option("--complete", "the files hold the whole cluster, so what is not in them is missing")
    .addOption(new Option("--demo", "use the built-in sample cluster").conflicts("filename"))
    .option("--ignore <id>", "silence a check or a finding (repeatable)", collect)
    .addOption(
      new Option("--yunikorn-url <url>", "the scheduler to ask about YuniKorn's queues").env(
        "SCHEDULER_SERVICE_ADDRESS",
      ),
    );
}

export async function runProgram(argv: readonly string[]): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.fine;
  const program = withSourceOptions(new Command("ingress-doctor"))
    .description(pkg.description)
    .version(pkg.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .hook("preAction", async (self) => {
      const { ignore } = self.opts<SourceFlags>();
      if (ignore) (await import("./ignore")).warnOfUnknownIds(ignore);
    })
    .addHelpText(
      "after",
      "\nExit status: 0 fine, 1 findings or a refused repair, 2 could not run.",
    );

  /** A command's code is loaded only when it runs, which keeps start-up short. */
  const command = (
    usage: string,
    description: string,
    load: () => Promise<{ run: Run }>,
  ): Command => {
    const added = program.command(usage, { isDefault: usage === "serve" }).description(description);
    return added.action(async () => {
      status = await (await load()).run(added.optsWithGlobals() as never, added.args);
    });
  };

  const serve = command(
    "serve",
    "open the dashboard (the default)",
    () => import("./commands/serve"),
  )
    .option("--port <port>", "0 picks a free one", parsePort, 3000)
    .option("--host <address>", "the address to listen on (default: loopback)")
    .option("--read-only", "refuse every write")
    .option("--no-open", "do not open a browser")
    .allowExcessArguments()
    .hook("preAction", ({ args: [word] }) => {
      if (word === undefined) return;
      const [likely] = closest(
        word,
        program.commands.map((known) => known.name()),
      );
      program.error(
        `error: unknown command '${word}'. ${likely ? `Did you mean ${likely}?` : "See --help."}`,
      );
    });
  withJobOptions(serve);
  for (const [flags, description] of TEAM_FLAGS) serve.option(flags, description);

  command("check", "list what is wrong", () => import("./commands/check"))
    .addOption(output("text", "json", "sarif"))
    .addOption(
      new Option("--fail-on <severity>", "exit with 1 from this severity up")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .option("--on-cluster", "check the files as a change to the live cluster")
    .addOption(
      new Option("--only-new", "like --on-cluster, without faults that are there already").implies({
        onCluster: true,
      }),
    )
    .option("--show-silenced", "also list silenced findings");

  command(
    "trace <url...>",
    "follow a URL to its backend, sending no traffic unless asked to probe",
    () => import("./commands/trace"),
  )
    .addOption(output("text", "json"))
    .option("-X, --method <method>", "the request's method (default: GET)")
    .option("--via <name>", "ask only this Gateway or controller")
    .option(
      "--saw <what>",
      "list the causes of a status, a pasted error or log line, or of loop, timeout, refused, certificate, disconnect or assets",
    )
    .option("--probe", "also send one real GET or HEAD, and take its result as what you saw")
    .option("--direct", "probe the address that the cluster publishes, whatever DNS says")
    .option("--probe-timeout <seconds>", "how long a probe waits for a reply (default: 15)")
    .option("-H, --header <header>", "a request header, as 'Name: value' (repeatable)", collect);

  command("routes", "list every host and path", () => import("./commands/routes")).addOption(
    output("text", "json"),
  );

  command(
    "fix [fix-id]",
    "preview a fix from check or trace, and apply it",
    () => import("./commands/fix"),
  )
    .addOption(output("text", "json"))
    .option("--value <value>", "for a fix that takes one, such as a size")
    .option("--all-safe", "every safe fix at once")
    .option("--dry-run", "only show the preview")
    .option("-y, --yes", "apply without asking")
    .option("--write", "edit the files given with -f in place")
    .option("--on-cluster", "with -f: find the fix with the files laid over the live cluster");

  command("undo <repair-id>", "take a repair back", () => import("./commands/undo"))
    .addOption(output("text", "json"))
    .option("--dry-run", "only show the preview")
    .option("--partial", "undo the rest when some of its objects were deleted or changed since")
    .option("-y, --yes", "do not ask, even on a terminal");

  command(
    "history",
    "list the repairs made to this cluster",
    () => import("./commands/history"),
  ).addOption(output("text", "json"));

  command("diff", "show every request that a change would affect", () => import("./commands/diff"))
    .addOption(output("text", "json", "markdown"))
    .option("--base <path>", "the old files, in place of a cluster (repeatable)", collect)
    .option("--delete <kind/namespace/name>", "as if this object were gone (repeatable)", collect)
    .option("--urls <file>", "real URLs, one to a line or an nginx access log, or -")
    .addOption(
      new Option("--fail-on <result>", "exit with 1 from this result up")
        .choices(["broken", "different", "unproven", "never"])
        .default("broken"),
    );

  command(
    "compare",
    "show what would change on moving from ingress-nginx to Traefik",
    () => import("./commands/compare"),
  )
    .addOption(output("text", "json"))
    .addOption(
      new Option("--provider <name>", "only this Traefik provider").choices(["nginx", "ingress"]),
    );

  command(
    "migrate [ingress...]",
    "convert ingress-nginx Ingresses, and prove what that changes",
    () => import("./commands/migrate"),
  )
    .addOption(output("yaml", "json"))
    .addOption(
      new Option("--to <target>", "what to convert to").choices(TARGETS).default(TARGETS[0]),
    )
    .addOption(
      new Option("--gateway-class <name>", "make a Gateway of this class").conflicts("gateway"),
    )
    .option("--gateway <namespace/name>", "attach the routes to this Gateway")
    .option("--exact", "also reproduce nginx's quirks, where the target can")
    .option("--apply", "preview the objects, and create them beside the old routes")
    .addOption(new Option("--dry-run", "only show the preview of --apply").implies({ apply: true }))
    .option("-y, --yes", "apply without asking");

  command(
    "report",
    "freeze a finding, a URL or a namespace, to share it",
    () => import("./commands/report"),
  )
    .addOption(output("link", "html", "json", "markdown"))
    .option("--finding <id>", "only this finding")
    .option("--url <url>", "only this URL's trace")
    .option("-X, --method <method>", "the method for --url (default: GET)")
    .option("--via <name>", "the Gateway or controller to ask for --url")
    .option(
      "-H, --header <header>",
      "a request header for --url, as 'Name: value' (repeatable)",
      collect,
    )
    .option("--anonymise", "replace host names and addresses")
    .option("--base-url <url>", "the dashboard that opens the link", "http://127.0.0.1:3000")
    .option("--revoke <link>", "delete a stored report, by its link or id");

  const webhook = command(
    "webhook",
    "review changes as an admission webhook",
    () => import("./commands/webhook"),
  )
    .requiredOption("--port <port>", "0 picks a free one", parsePort)
    .requiredOption("--tls-cert <file>", "a PEM certificate, read again when it changes")
    .requiredOption("--tls-key <file>", "its key")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--enforce", "deny new errors that no later object could cure");
  withJobOptions(webhook);

  await program.helpCommand(true).parseAsync(argv, { from: "user" });
  return status;
}
