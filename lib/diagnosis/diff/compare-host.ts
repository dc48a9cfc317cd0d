import { dequal } from "dequal";
import { MAX_OTHERS } from "@/lib/routing/answers";
import { USUAL_FORWARDING } from "@/lib/routing/forwarding";
import { describeGuard } from "@/lib/routing/guards";
import { ruleKey } from "@/lib/routing/rules";
import { forwardingChanges, portsChanged } from "@/lib/routing/same-answer";
import type { Controller, Request, Trace } from "@/lib/routing/types";
import type { ComparisonBudget } from "./budget";
import { FORWARDING_NAMES } from "./causes";
import { changesIn, pairsOf, redirectsToHttps, type AnswerPair, type Change } from "./changes";
import { frontChanges } from "./front-guards";
import type { Groups } from "./groups";
import {
  isUsual,
  oddSpellingsIn,
  requestIn,
  requestRegionsOf,
  takesOddSpellings,
  variantsOf,
  type RequestRegion,
} from "./requests";
import { RewriteTrials, type Trial } from "./rewrite-trials";
import { ask, askToCompare, unprovenReasonsOf, surveyOf, type Survey } from "./survey";
import type { HostRegion, Sides } from "./types";

interface Examined {
  pair: AnswerPair;
  /** The route differs for a reason that the rules give. */
  differs: boolean;
  changes: Change[];
}

/** What the hosts of one comparison learn from each other. */
export class Trials {
  readonly variantsAgree = new RewriteTrials<boolean>();
  readonly oddSpellingChanges = new RewriteTrials<Change[]>();
}

/** Compares the requests for one region of hosts, and tells `groups` what it finds. */
export class HostComparison {
  private readonly surveys: readonly [Survey, Survey];
  private readonly answering = new Set<string>();
  private readonly oddlySpelt = new Set<string>();

  constructor(
    private readonly sides: Sides,
    private readonly hosts: HostRegion,
    private readonly groups: Groups,
  ) {
    this.surveys = [surveyOf(sides[0], hosts), surveyOf(sides[1], hosts)];
  }

  everyRequest(trials: Trials, budget: ComparisonBudget): void {
    const reasonsUnproven = new Set<string>();
    const markUnproven = (reason: string): void => void reasonsUnproven.add(reason);
    for (const region of requestRegionsOf(this.hosts, this.surveys, markUnproven, budget))
      this.compareRegion(region, trials, markUnproven);
    const general = this.surveys.flatMap((survey) => unprovenReasonsOf(survey, this.answering));
    for (const reason of [...general, ...reasonsUnproven])
      this.groups.markUnproven(this.hosts.name, reason);
  }

  realRequest(request: Request, hits: number): void {
    this.examine(request, { hits });
  }

  private compareRegion(
    region: RequestRegion,
    trials: Trials,
    markUnproven: (reason: string) => void,
  ): void {
    const request = requestIn(region);
    if (this.isClosedOnBothSides(region, request)) return;
    const { pair, differs } = this.examine(request, { markUnproven });
    const { before, after } = pair;
    const passesPathOn = (answer: Trace): boolean =>
      answer.outcome === "proxy" || answer.outcome === "redirect";
    if (differs || !passesPathOn(before) || !passesPathOn(after)) return;

    const isUpgrade = redirectsToHttps(request, before) && redirectsToHttps(request, after);
    const isThorough =
      !isUpgrade &&
      region.rewriting.some(({ length }) => length > 0) &&
      !(region.rewritesAlike && dequal(before.rule, after.rule));
    if (isThorough || before.outcome === "redirect") {
      const variants = (): Trial<boolean> =>
        this.tryVariants(variantsOf(region, isThorough), markUnproven);
      if (!trials.variantsAgree.once(region, pair, variants)) return;
    }

    const [was, is] = [this.controllerOf(0, before), this.controllerOf(1, after)];
    const once =
      isThorough && was?.product === is?.product && before.rule ? ruleKey(before.rule) : "";
    if (before.outcome !== "proxy" || (was === is && !isThorough) || this.oddlySpelt.has(once))
      return;
    if (!takesOddSpellings(region)) return;
    this.oddlySpelt.add(once);
    const inherent = trials.oddSpellingChanges.once(region, pair, () =>
      this.tryOddSpellings(region),
    );
    for (const change of inherent) this.groups.add(this.hosts.name, pair, change);
  }

  /** Finds whether they all go the same way on both sides. */
  private tryVariants(variants: Request[], markUnproven: (reason: string) => void): Trial<boolean> {
    let holdsElsewhere = true;
    for (const variant of variants) {
      const { pair, differs } = this.examine(variant, { markUnproven });
      if (differs) return { found: false, holdsElsewhere: false };
      holdsElsewhere &&= bothProxy(pair);
    }
    return { found: true, holdsElsewhere };
  }

  /** Finds the changes of route, if the controllers alone cause them. */
  private tryOddSpellings(region: RequestRegion): Trial<Change[]> {
    for (const spelling of oddSpellingsIn(region)) {
      const { changes } = this.examine(spelling, { isOddlySpelt: true });
      const ofRoute = changes.filter(({ kind }) => kind === "route");
      const isInherent = ofRoute.every((each) => each.inherent);
      if (ofRoute.length > 0)
        return { found: isInherent ? ofRoute : [], holdsElsewhere: isInherent };
    }
    return { found: [], holdsElsewhere: true };
  }

  /** A model answers for a port that it does not know as if it led to the usual one. */
  private isClosedOnBothSides({ listener }: RequestRegion, request: Request): boolean {
    if (isUsual(listener)) return false;
    const listened = this.surveys[0].controllers.some(({ tests }) =>
      tests.listeners?.some(
        ({ scheme, port }) => scheme === listener.scheme && port === listener.port,
      ),
    );
    return !listened && ask(this.sides[1], request).outcome === "not-found";
  }

  private controllerOf(side: 0 | 1, answer: Trace): Controller | undefined {
    return this.surveys[side].controllers.find(
      ({ controller }) => controller.name === answer.controller,
    )?.controller;
  }

  private examine(
    request: Request,
    options: { markUnproven?(reason: string): void; hits?: number; isOddlySpelt?: boolean },
  ): Examined {
    const { sides, surveys } = this;
    const { markUnproven, hits, isOddlySpelt } = options;
    const examined = pairsOf(
      request,
      askToCompare(sides[0], request),
      askToCompare(sides[1], request),
    ).map((pair): Examined => {
      const { before, after } = pair;
      for (const { outcome, controller } of [before, after])
        if (controller && outcome !== "not-found") this.answering.add(controller);
      if (markUnproven) for (const reason of whyAnswersUnproven(pair)) markUnproven(reason);
      // A migration writes these settings itself, and says which it cannot carry over.
      if (markUnproven && !sides[0].controllers)
        for (const reason of whyForwardingUnproven(pair)) markUnproven(reason);
      if (before.outcome === "unknown" || after.outcome === "unknown")
        return { pair, differs: false, changes: [] };

      const [was, is] = [this.controllerOf(0, before), this.controllerOf(1, after)];
      const changes = changesIn(pair, {
        sides,
        crossesProducts: was !== undefined && is !== undefined && was.product !== is.product,
        lackedCertificate: surveys[0].controllers.some(
          (each) => each.controller === was && each.tests.lacksCertificate,
        ),
        isOddlySpelt,
        isReal: hits !== undefined,
      }).concat(frontChanges(pair, sides, [was, is]));
      for (const change of changes) this.groups.add(this.hosts.name, pair, change, hits);
      return {
        pair,
        changes,
        differs: changes.some(({ kind, inherent }) => kind === "route" && !inherent),
      };
    });
    return examined[0] as Examined;
  }
}

function bothProxy({ before, after }: AnswerPair): boolean {
  return before.outcome === "proxy" && after.outcome === "proxy";
}

function whyForwardingUnproven({ before, after }: AnswerPair): string[] {
  return forwardingChanges(before, after).flatMap(({ service, part, before: was, after: is }) =>
    (was && is) || (was ?? is) === USUAL_FORWARDING[part]
      ? []
      : `The ${FORWARDING_NAMES[part]} to ${service} is ${was ?? is} on one side, and on the other it depends on a Middleware, a policy or a handshake that we do not read.`,
  );
}

function whyAnswersUnproven({ before, after }: AnswerPair): string[] {
  const reasons: string[] = [];
  for (const { outcome, steps, guards, guardsUnseen, others } of [before, after]) {
    if (outcome === "unknown")
      reasons.push(
        steps.findLast(({ state }) => state === "unknown")?.text ?? "An answer is unknown.",
      );
    if (guardsUnseen) reasons.push(guardsUnseen);
    for (const guard of guards)
      if ((guard.value ?? guard.fingerprint) === undefined && guard.kind !== "rate-limit")
        reasons.push(`We do not read whom ${describeGuard(guard)} lets in.`);
    if (others?.length === MAX_OTHERS) reasons.push("More controllers answer than a trace lists.");
  }
  for (const name of portsChanged(before, after))
    if (typeof before.ports?.[name] !== typeof after.ports?.[name])
      reasons.push(
        `We cannot see whether ports ${before.ports?.[name]} and ${after.ports?.[name]} of Service ${name} are one.`,
      );
  return reasons;
}
