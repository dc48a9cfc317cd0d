import { KINDS } from "@/lib/snapshot/kinds";
import { describeRef, qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";

const WORKLOADS = ["Deployment", "DaemonSet", "StatefulSet"];

/** Where `words` are in `text`, and not as a part of a longer name. */
function indexOfWords(text: string, words: string): number {
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    const isWhole =
      !/[\w./-]/.test(text.charAt(at - 1)) && !/^\.?[\w/-]/.test(text.slice(at + words.length));
    if (isWhole) return at;
  }
  return -1;
}

/** A summary that names its object once: in the summary's own place for it, or else in front. */
export function nameOnce(
  summary: string,
  object: ObjectRef,
): [before: string, name: string, after: string] {
  const [full, qualified] = [describeRef(object), qualifiedName(object)];
  const around = (at: number, written: string, name: string): [string, string, string] => [
    summary.slice(0, at),
    name,
    summary.slice(at + written.length),
  ];
  for (const written of [full, `${object.kind} ${object.name}`]) {
    const at = indexOfWords(summary, written);
    if (at >= 0) return around(at, written, full);
  }

  // A controller is named by its workload, in brackets. Its Service may have the same name.
  const bracket = WORKLOADS.includes(object.kind) ? summary.indexOf(`(${qualified})`) : -1;
  if (bracket >= 0) return around(bracket + 1, qualified, full);

  const isList = summary.toLowerCase().startsWith(`${KINDS[object.kind].plural} `);
  const listed = isList ? indexOfWords(summary, qualified) : -1;
  return listed >= 0 ? around(listed, qualified, qualified) : ["", full, `: ${summary}`];
}
