// The page uses nothing that Safari 15, Chrome 90 or Firefox 115 lacks.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import "./generate-types.js";
import { ROOT } from "./harness.js";
import { apiFaults, styleFaults, syntaxFaults } from "./support.js";

const files = readdirSync(join(ROOT, "web"), { recursive: true }).map((file) =>
  join(ROOT, "web", file),
);
const [scripts, styles] = [".js", ".css"].map((ending) =>
  files.filter((file) => file.endsWith(ending)),
);
const read = (file) => readFileSync(file, "utf8");
const names = (faults) => faults.map((fault) => fault.split(": ")[0]);

/** The page asks whether it is there before it uses it. */
const OPTIONAL = ["share"];

test("the scripts and the styles are supported", () => {
  assert.deepEqual(scripts.map(read).flatMap(syntaxFaults), []);
  assert.deepEqual(
    apiFaults(scripts).filter((fault) => !OPTIONAL.includes(names([fault])[0])),
    [],
  );
  assert.deepEqual(styles.map(read).flatMap(styleFaults), []);
});

test("what is not supported is found", (context) => {
  for (const line of ["text.split(/(?<=a)b/);", "class A { static { a(); } }", "a?.b(...c, d);"])
    assert.notDeepEqual(syntaxFaults(line), []);
  const folder = mkdtempSync(join(tmpdir(), "klotski-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const uses = [
    "[1].at(-1);",
    "Object.hasOwn({}, 'a');",
    "structuredClone(1);",
    "document.createElement('dialog').showModal();",
    "document.body.ariaCurrent = 'page';",
  ];
  writeFileSync(join(folder, "new.js"), uses.join("\n"));
  assert.deepEqual(names(apiFaults([join(folder, "new.js")])), [
    "at",
    "hasOwn",
    "structuredClone",
    "showModal",
    "ariaCurrent",
  ]);
  const style =
    "a:has(b) { height: 1dvh; color: color-mix(in srgb, red, blue); overflow-wrap: anywhere; field-sizing: content }";
  assert.deepEqual(names(styleFaults(style)), [
    ":has",
    "dvh",
    "color-mix()",
    "anywhere",
    "field-sizing",
    "content",
  ]);
});
