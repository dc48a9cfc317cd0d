import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { listFindings } from "@/lib/diagnosis/select";
import { mappingsOf } from "@/lib/diagnosis/mappings";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { listAll } from "@/lib/snapshot/snapshot";
import { ingress, nginx } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { kubeRayOperator, rayCluster } from "@/lib/sources/sample/operators";
import {
  alarms,
  nginxWebhook,
  snapshotOf,
  testCheck,
  warningEvent,
  without,
} from "@/tests/support/checks";

const CLASS = { "kubernetes.io/ingress.class": "nginx" };
const REWRITING = { ...CLASS, ...nginx({ "rewrite-target": "/$1" }) };
const lenient = nginxController({ config: { "strict-validate-path-type": "false" } });
const strict = [nginxController({ args: ["--validating-webhook=:8443"] }), nginxWebhook()];
const ray = (version, options = {}, controller = lenient) => [
  controller,
  kubeRayOperator(version),
  rayCluster("ml/demo", options),
];
const handWritten = (path, target) =>
  ingress("ml/dashboard", {
    path,
    service: "demo-head-svc",
    port: 8265,
    annotations: target && nginx({ "rewrite-target": target }),
  });
const targetsOf = (fix) => fix.changes.map(({ object }) => object.kind);
const isClean = (snapshot) => expect(alarms(diagnose(snapshot).findings)).toEqual([]);

function mappingsIn(snapshot) {
  const [rule] = pathRulesOf(listAll(snapshot, "Ingress").items[0]);
  return Object.fromEntries(
    mappingsOf(snapshot, rule).map(({ trace, result }) => [
      trace.url.replace(/^http:\/\/[^/]+/, ""),
      result,
    ]),
  );
}

testCheck("ray-ingress-disabled", {
  healthy: { "an enabled Ingress": ray("1.4.2", { annotations: REWRITING }) },
  faulty: {
    "annotations that do nothing, adding the rewrite that the path needs": {
      objects: ray("1.4.2", { generated: null }),
      says: /^warning/,
      after: (snapshot, fix) => {
        expect(fix.consequence).toMatch(/write access/);
        expect(mappingsIn(snapshot)["/demo/"]).toBe("/");
        isClean(snapshot);
      },
    },
    "a private cluster": {
      objects: ray("1.7.0", { annotations: {}, generated: null }),
      says: /^info/,
      after: isClean,
    },
    "one reached by another Ingress": {
      objects: [ray("1.4.2", { generated: null }), handWritten("/")],
      says: /^info/,
      fixes: [],
    },
  },
});

it.each([
  ["a private cluster", [ray("1.7.0", { annotations: {}, generated: null })], false],
  [
    "a route of its own",
    [ray("1.7.0", { annotations: {}, generated: null }), handWritten("/")],
    false,
  ],
  ["annotations that miss that route", [ray("1.7.0", { generated: null }), handWritten("/")], true],
])("advises on enableIngress only where a setting does nothing: %s", (_name, objects, isListed) => {
  const snapshot = snapshotOf(objects);
  const { id } = diagnose(snapshot).findings.find(({ check }) => check === "ray-ingress-disabled");
  const listed = (filter) => listFindings(snapshot, filter).findings.some((each) => each.id === id);
  expect(listed({})).toBe(isListed);
  expect(listed({ named: [id] })).toBe(true);
  expect(listFindings(snapshot, { ignore: [id] }).silenced).toBe(isListed ? 1 : 0);
});

it.each([
  [
    "a source range",
    { "whitelist-source-range": "192.0.2.0/24" },
    /^The list of allowed addresses/,
  ],
  ["a range that admits all", { "whitelist-source-range": "0.0.0.0/0" }, /Restrict it first/],
  ["a deny list", { "denylist-source-range": "192.0.2.0/24" }, /Restrict it first/],
  ["no guard", {}, /Restrict it first/],
])("asks for a guard on the dashboard only if it lacks one: %s", (_name, guard, says) => {
  const annotations = { ...CLASS, ...nginx(guard) };
  for (const options of [{ annotations }, { annotations, generated: null }]) {
    const { findings } = diagnose(snapshotOf(ray("1.4.2", options)));
    const { consequence } = findings.find(({ check }) => check.startsWith("ray-")).fixes[0];
    expect(consequence).toMatch(says);
    expect(consequence).toMatch(/write access/);
  }
});

const wanted = { annotations: REWRITING, head: { enableIngress: true }, generated: null };
const [refusedCluster] = rayCluster("ml/demo", wanted);

const atRoot = { generated: { path: "/", pathType: "Prefix", annotations: {} } };
const lagging = ray("1.7.0", { ...atRoot, annotations: { ...CLASS, team: "ml" } });
const updateFailed = (message) => warningEvent(refusedCluster, "FailedToUpdateIngress", message);

testCheck("ray-ingress-refused", {
  healthy: {
    "an Ingress that exists": ray("1.4.2", { annotations: REWRITING }),
    "an update that is yet to come": lagging,
    "an update that met a write conflict": [lagging, updateFailed("the object has been modified")],
    "an update that has since passed": [ray("1.7.0", atRoot), updateFailed("denied")],
  },
  notChecked: { "one that is yet to be made": ray("1.4.2", wanted) },
  faulty: {
    "an event": {
      objects: [
        ray("1.4.2", wanted),
        warningEvent(refusedCluster, "FailedToCreateIngress", "quota exceeded"),
      ],
      says: /quota exceeded/,
    },
    "a refused update": {
      objects: [lagging, updateFailed("denied by policy")],
      says: /lags behind.*denied by policy/,
    },
    "both class forms on an old API server": {
      objects: ray("0.3.0", wanted),
      serverVersion: "v1.24.0",
      says: /sets both/,
      alongside: true,
    },
    "strict validation": {
      objects: ray("1.4.2", wanted, strict),
      says: /strict path validation/,
      after: (snapshot) => {
        expect(mappingsIn(snapshot)).toMatchObject({ "/demo": "/", "/demo/a/b": "/a/b" });
        isClean(snapshot);
      },
    },
  },
});

testCheck("ray-rewrite-missing", {
  healthy: {
    "a rewrite": ray("1.4.2", { annotations: REWRITING }),
    "a dashboard at the root": ray("1.7.0", { generated: { path: "/", pathType: "Prefix" } }),
  },
  faulty: {
    "up to 1.6, patching the live Ingress too": {
      objects: ray("1.4.2"),
      says: /\/demo\/ answers 404/,
      safe: false,
      after: (snapshot, fix) => {
        expect(targetsOf(fix)).toEqual(["RayCluster", "Ingress"]);
        expect(mappingsIn(snapshot)).toMatchObject({
          "/demo/": "/",
          "/demo/#/actors": "/#/actors",
          "/demo": "404",
        });
      },
    },
    "under strict validation, which would refuse the patch alone": {
      objects: ray("1.4.2", {}, strict),
      says: /no rewrite/,
      alongside: true,
      after: isClean,
    },
    "from 1.7, patching only the RayCluster": {
      objects: ray("1.7.0", {
        head: { ingressOptions: { path: "/demo" } },
        generated: { path: "/demo", pathType: "Prefix" },
      }),
      says: /no rewrite/,
      after: (snapshot, fix) => {
        expect(targetsOf(fix)).toEqual(["RayCluster"]);
        expect(mappingsIn(snapshot)["/demo/a/b"]).toBe("/a/b");
      },
    },
    "an Ingress that is yet to be made": {
      objects: ray("1.4.2", { ...wanted, annotations: CLASS }),
      says: /Once the operator makes it/,
    },
  },
});

const own = (...ingresses) => [ray("1.4.2", { annotations: {}, generated: null }), ingresses];

testCheck("ray-trailing-slash", {
  healthy: { "an optional slash": own(handWritten("/demo(/|$)(.*)", "/$2")) },
  faulty: {
    "a hand-written path": {
      objects: own(handWritten("/demo/(.*)", "/$1")),
      says: /^warning/,
      after: (snapshot) =>
        expect(mappingsIn(snapshot)).toMatchObject({ "/demo": "/", "/demox": "404" }),
    },
    "a path in ingressOptions, which it changes there": {
      objects: ray("1.7.0", {
        annotations: REWRITING,
        head: { ingressOptions: { path: "/demo/(.*)", pathType: "Exact" } },
      }),
      says: /^info/,
      after: (snapshot, fix) => {
        expect(targetsOf(fix)).toEqual(["RayCluster"]);
        expect(mappingsIn(snapshot)["/demo"]).toBe("/");
      },
    },
    "a generated path": {
      objects: ray("1.4.2", { annotations: REWRITING }),
      says: /^info/,
      fixes: [],
    },
  },
});

const otherPorts = [{ name: "gcs-server", containerPort: 6379 }];

testCheck("ray-dashboard-port-missing", {
  healthy: {
    "no Ingress that needs it": ray("1.4.2", {
      annotations: {},
      generated: null,
      ports: otherPorts,
    }),
  },
  faulty: {
    "other ports only": {
      objects: ray("1.4.2", { annotations: REWRITING, ports: otherPorts }),
      says: /lists only 6379/,
      after: (snapshot, fix) => {
        expect(targetsOf(fix)).toEqual(["RayCluster", "Service"]);
        isClean(snapshot);
      },
    },
  },
});

const labelled = (version, options) => ray(version, { annotations: REWRITING, ...options });
const runaway = { headLabels: { "ray.io/cluster": "other" }, heads: 3 };

testCheck("ray-label-override", {
  healthy: { "a correct value": labelled("1.2.2", { headLabels: { "ray.io/cluster": "demo" } }) },
  faulty: {
    "runaway heads, which then stay as advice": {
      objects: labelled("1.2.2", runaway),
      says: /^error: .*3 runaway pods/,
      after: (snapshot) => {
        isClean(snapshot);
        expect(
          diagnose(snapshot).findings.find(({ check }) => check === "ray-stray-pods").command,
        ).toBe("kubectl delete pod -n ml demo-head-0 demo-head-1 demo-head-2");
      },
    },
    "a worker's group": {
      objects: labelled("1.2.2", { workerLabels: { "ray.io/group": "big" } }),
      says: /^error: .*worker group small/,
    },
    "an operator that ignores it": {
      objects: labelled("1.3.0", { workerLabels: { "ray.io/group": "big" } }),
      says: /^info/,
      safe: true,
    },
    "an unknown operator": {
      objects: [
        lenient,
        rayCluster("ml/demo", { annotations: REWRITING, workerLabels: { "ray.io/cluster": "x" } }),
      ],
      says: /^warning: .*cannot see which version/,
    },
    "the identifier, in every version": {
      objects: labelled("1.6.0", { headLabels: { "ray.io/identifier": "mine" } }),
      says: /^error: .*no endpoints/,
    },
  },
});

testCheck("ray-stray-pods", {
  healthy: { "counted pods": labelled("1.2.2", {}) },
  faulty: {
    "pods left behind": {
      objects: [
        without(labelled("1.2.2", runaway), "RayCluster", "Ingress"),
        rayCluster("ml/demo", { annotations: {}, generated: null })[0],
      ],
      says: /^info: .*3 stray pods/,
    },
  },
});
