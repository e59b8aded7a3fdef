// Writes protocol.d.ts, the types of the server's messages, from the published JSON Schema.

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** The generator drops a `$ref` that has properties beside it, so the two are made an `allOf`. */
function separateReferences(_, schema) {
  if (!schema?.$ref || !schema.properties) return schema;
  const { $ref, ...rest } = schema;
  return { allOf: [{ $ref }, rest] };
}

const text = readFileSync(new URL("../../docs/protocol.schema.json", import.meta.url), "utf8");
const types = await compile(JSON.parse(text, separateReferences), "Line", {
  additionalProperties: false,
});
writeFileSync(new URL("protocol.d.ts", import.meta.url), types);
