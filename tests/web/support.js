// Finds what the page's scripts and styles use that the oldest supported browsers lack, by MDN's
// compatibility data.

import { createRequire } from "node:module";
import { parse, walk } from "css-tree";
import { transformSync } from "esbuild";
import ts from "typescript-api";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

export const OLDEST = { safari: 15, safari_ios: 15, chrome: 90, chrome_android: 90, firefox: 115 };

/** Properties that matter only with a mouse, so that phones may lack them. */
const POINTER_ONLY = ["cursor", "resize"];

/** Returns the browsers that lack `feature`, which is a node of the data or undefined if it has none. */
function lacking(feature, prefix) {
  const has = ([browser, oldest]) =>
    [feature.__compat.support[browser]]
      .flat()
      .some(
        (support) =>
          !support.flags &&
          !support.alternative_name &&
          (!support.prefix || support.prefix === prefix) &&
          Number.parseFloat(String(support.version_added).replace("≤", "")) <= oldest,
      );
  return feature?.__compat
    ? Object.entries(OLDEST)
        .filter((browser) => !has(browser))
        .map(([name]) => name)
    : [];
}

/** Returns the features of the syntax in `source` that esbuild would have to rewrite for the oldest browsers. */
export function syntaxFaults(source) {
  const target = ["safari", "chrome", "firefox"].map((browser) => browser + OLDEST[browser]);
  // Chrome has had `?.` since 80. esbuild rewrites it up to 90 for a fault in calls such as `a?.(...b, c)`.
  const supported = { "optional-chain": !/\?\.[\w.]*\([^;]*?\.\.\.[^;)]*,/.test(source) };
  const [modern, old] = [{}, { target, supported }].map((options) =>
    transformSync(source, options).code.split("\n"),
  );
  return modern.filter((line) => !old.includes(line)).map((line) => line.trim());
}

/** Returns the nodes of the data that describe the member or global which `node` names. */
function featuresOf(node, checker) {
  const symbol = checker.getSymbolAtLocation(node);
  const declaration = symbol?.declarations?.[0];
  if (!declaration || !/lib\.[\w.]+\.d\.ts$/.test(declaration.getSourceFile().fileName)) return [];
  const [name, { api }, { builtins }] = [node.text, data, data.javascript];
  if (!ts.isPropertyAccessExpression(node.parent) || node.parent.name !== node)
    return [api[name], api.Window[name], builtins[name]];
  // The data lists a mixin's members under each interface that has them, so the value's own type and its bases are tried too.
  const basesOf = (type) => [type, ...(type.getBaseTypes?.() ?? []).flatMap(basesOf)];
  const own = checker.getNonNullableType(checker.getTypeAtLocation(node.parent.expression));
  const types = (own.isUnionOrIntersection() ? own.types : [own]).flatMap((type) =>
    basesOf(type.target ?? type),
  );
  const owners = [
    declaration.parent.name?.text,
    node.parent.expression.text,
    ...types.map((type) => type.symbol?.name),
  ];
  return owners
    .map((owner) => owner?.replace(/^Readonly|Constructor$/g, ""))
    .flatMap((owner) => [
      api[owner]?.[name],
      api[owner]?.[`${name}_static`],
      builtins[owner]?.[name],
    ]);
}

/** Returns the uses of objects and members in the files at `paths` that some browser lacks, as `name: browsers`. */
export function apiFaults(paths) {
  const options = {
    allowJs: true,
    checkJs: true,
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    types: [],
  };
  const program = ts.createProgram(paths, {
    ...options,
    paths: { protocol: [new URL("protocol.d.ts", import.meta.url).pathname] },
  });
  const [checker, faults] = [program.getTypeChecker(), new Set()];
  const visit = (node) => {
    const feature =
      ts.isIdentifier(node) && featuresOf(node, checker).find((feature) => feature?.__compat);
    if (feature && lacking(feature).length) faults.add(`${node.text}: ${lacking(feature)}`);
    ts.forEachChild(node, visit);
  };
  for (const path of paths) visit(program.getSourceFile(path));
  return [...faults];
}

/** Returns the first node of the data under `tree` that is called `name`. */
function find(tree, name) {
  return (
    tree[name] ??
    Object.entries(tree)
      .filter(([key]) => key !== "__compat")
      .map(([, branch]) => find(branch, name))
      .find(Boolean)
  );
}

/** Returns the same for a style sheet. What is inside `@supports` is an extra, and is not looked at. */
export function styleFaults(source) {
  const [{ css }, faults] = [data, new Set()];
  const note = (name, feature, prefix) => {
    if (!feature) faults.add(`${name}: unknown`);
    else if (lacking(feature, prefix).length) faults.add(`${name}: ${lacking(feature, prefix)}`);
  };
  walk(parse(source), function (node) {
    const property = this.declaration && css.properties[this.declaration.property];
    if (node.type === "Atrule" && node.name === "supports") return walk.skip;
    if (node.type === "Declaration" && POINTER_ONLY.includes(node.property)) return walk.skip;
    if (node.type === "Atrule") note(`@${node.name}`, css["at-rules"][node.name]);
    if (node.type === "Declaration" && !node.property.startsWith("-")) {
      const hasPrefixed = this.block.children.some(
        ({ property }) => property === `-webkit-${node.property}`,
      );
      note(node.property, css.properties[node.property], hasPrefixed && "-webkit-");
    }
    if (/^Pseudo/.test(node.type) && !node.name.startsWith("-"))
      note(`:${node.name}`, css.selectors[node.name]);
    if (node.type === "NestingSelector") note("&", css.selectors.nesting);
    if (node.type === "FeatureRange") note("a range", css["at-rules"].media.range_syntax);
    if (node.type === "Function" && find(css.types, node.name))
      note(`${node.name}()`, find(css.types, node.name));
    if (node.type === "Identifier" && property?.[node.name]) note(node.name, property[node.name]);
    if (node.type === "Dimension") {
      const size = { d: "dynamic", s: "small", l: "large" }[node.unit.match(/^([dsl])v/)?.[1]];
      const unit = css.types.length[size ? `viewport_percentage_units_${size}` : node.unit];
      if (unit) note(node.unit, unit);
    }
    return undefined;
  });
  return [...faults];
}
