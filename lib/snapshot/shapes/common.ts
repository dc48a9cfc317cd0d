import * as z from "zod/mini";

export const text = z.optional(z.string());
export const flag = z.optional(z.boolean());
export const integer = z.optional(z.number());
export const texts = z.optional(z.array(z.string()));
export const textMap = z.optional(z.record(z.string(), z.string()));
export const portReference = z.optional(z.union([z.number(), z.string()]));

type Fields = z.core.$ZodLooseShape;

export function section<F extends Fields>(fields: F): z.ZodMiniOptional<z.ZodMiniObject<F>> {
  return z.optional(z.object(fields)) as z.ZodMiniOptional<z.ZodMiniObject<F>>;
}

export function list<F extends Fields>(
  fields: F,
): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniObject<F>>> {
  return z.optional(z.array(z.object(fields) as z.ZodMiniObject<F>));
}

export const conditions = list({ type: text, status: text, reason: text, message: text });

export const labelSelector = section({
  matchLabels: textMap,
  matchExpressions: list({ key: z.string(), operator: z.string(), values: texts }),
});

export const metadata = z.object({
  name: z.string(),
  namespace: text,
  uid: text,
  generation: integer,
  creationTimestamp: text,
  deletionTimestamp: text,
  labels: textMap,
  annotations: textMap,
  finalizers: texts,
  ownerReferences: list({ kind: z.string(), name: z.string(), uid: text, controller: flag }),
});

export type Metadata = z.infer<typeof metadata>;
export type LabelSelector = NonNullable<z.infer<typeof labelSelector>>;
