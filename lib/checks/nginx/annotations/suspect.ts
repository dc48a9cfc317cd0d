import { perString } from "@/lib/shared/collections";
import {
  ADDED_ANNOTATIONS,
  ANNOTATIONS,
  REMOVED_ANNOTATIONS,
} from "@/lib/routing/models/nginx/annotation-table";
import { annotationParts } from "@/lib/routing/models/nginx/load";
import { isUnseenValue } from "@/lib/snapshot/placeholders";
import type { Precondition } from "../../define";
import { nginxIngressOf } from "../../ingress-facts";

/** Names that can be at fault even with a valid value. */
const needsContext = perString(
  (name) =>
    /^canary-|-snippet$|^(auth-cache-key|ssl-passthrough|x-forwarded-prefix)$/.test(name) ||
    ADDED_ANNOTATIONS.has(name) ||
    REMOVED_ANNOTATIONS.has(name),
);

/** False when all that could be meant for ingress-nginx is known to it, valid and self-contained. */
export const hasSuspectAnnotations: Precondition<"Ingress"> = ({ snapshot, object }) => {
  const nginxIngress = nginxIngressOf(snapshot, object);
  if (!nginxIngress) return false;
  const { written, dropped, problems } = nginxIngress.loaded;
  const namesakes = Object.keys(object.metadata.annotations ?? {}).filter((key) =>
    ANNOTATIONS.has(annotationParts(key)[1]),
  );
  return (
    dropped !== undefined ||
    problems.length > 0 ||
    namesakes.length !== written.length ||
    written.some(([name]) => needsContext(name) || !ANNOTATIONS.has(name)) ||
    written.some(([, value]) => isUnseenValue(object, value))
  );
};
