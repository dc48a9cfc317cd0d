import type { KubeObject, Labels } from "@/lib/snapshot/objects";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";

/** An annotation that cert-manager cannot copy into a Certificate. */
export interface BadOption {
  key: string;
  value: string;
  expected: string;
  /** The same value, written as cert-manager takes it. */
  meant?: string;
}

interface Option {
  expected: string;
  accepts: (value: string, annotations: Labels) => boolean;
  respell?: (value: string) => string | undefined;
}

const DURATION: Option = {
  expected: "a duration such as 2160h, whose largest unit is the hour",
  accepts: (value) => /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+)$/.test(value),
  respell: (value) => (/^\d{1,4}d$/.test(value) ? `${parseInt(value) * 24}h` : undefined),
};

function oneOf(...choices: string[]): Option {
  return {
    expected: choices.join(" or "),
    accepts: (value) => choices.includes(value),
    respell: (value) => choices.find((choice) => choice.toLowerCase() === value.toLowerCase()),
  };
}

const WHOLE_NUMBER = /^[-+]?\d+$/;

const USAGES = `signing,digital signature,content commitment,key encipherment,key agreement,
data encipherment,cert sign,crl sign,encipher only,decipher only,any,server auth,client auth,
code signing,email protection,s/mime,ipsec end system,ipsec tunnel,ipsec user,timestamping,
ocsp signing,microsoft sgc,netscape sgc`.split(/,\n?/);

function isKeySize(value: string, annotations: Labels): boolean {
  if (!WHOLE_NUMBER.test(value)) return false;
  const [size, algorithm = "RSA"] = [
    Number(value),
    annotations["cert-manager.io/private-key-algorithm"],
  ];
  if (algorithm === "ECDSA") return [256, 384, 521].includes(size);
  return algorithm !== "RSA" || (size >= 2048 && size <= 8192);
}

const OPTIONS: Record<string, Option> = {
  duration: DURATION,
  "renew-before": DURATION,
  "renew-before-percentage": {
    expected: "a whole number",
    accepts: (value) => WHOLE_NUMBER.test(value),
  },
  usages: {
    expected: "a list such as server auth, digital signature",
    accepts: (value) => value.split(",").every((usage) => USAGES.includes(usage.trim())),
  },
  "private-key-size": {
    expected: "2048 to 8192 for RSA, or 256, 384 or 521 for ECDSA",
    accepts: isKeySize,
  },
  "revision-history-limit": {
    expected: "a whole number above zero",
    accepts: (value) => /^\+?0*[1-9]\d*$/.test(value),
  },
  "private-key-algorithm": oneOf("RSA", "ECDSA", "Ed25519"),
  "private-key-encoding": oneOf("PKCS1", "PKCS8"),
  "private-key-rotation-policy": oneOf("Never", "Always"),
};

export function badOptionsOf({ metadata: { annotations = {} } }: KubeObject): BadOption[] {
  return Object.entries(OPTIONS).flatMap(([name, { expected, accepts, respell }]) => {
    const key = `cert-manager.io/${name}`;
    const value = annotations[key];
    if (
      value === undefined ||
      value === HIDDEN_VALUE ||
      value.includes("${") ||
      accepts(value, annotations)
    )
      return [];
    return { key, value, expected, meant: respell?.(value) };
  });
}
