// What an expression is known to hold without running it.

import type { Scope, SourceCode } from "eslint";
import type { Expression, Node, Property } from "estree";

/** TypeScript's parser wraps an expression in these, and they do not change its value. */
const WRAPPERS = [
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
  "ChainExpression",
];
/** It also ends a constant that is defined by itself. */
const LONGEST_CHAIN = 16;

type Wrapper = { expression: Expression; typeAnnotation?: { typeName?: { name?: string } } };

type EnumMembers = { members?: { id: Node; initializer?: Node }[] };
/** Newer parsers put the members in `body`. */
type EnumDeclaration = EnumMembers & { type: string; body?: EnumMembers };

export function unwrapped(node: Node): Node {
  return WRAPPERS.includes(node.type) ? unwrapped((node as unknown as Wrapper).expression) : node;
}

/** The name in `a.name`, `a["name"]` or `{ name: … }`. */
export function keyName(key: Node, isComputed: boolean): string | undefined {
  return key.type === "Identifier" && !isComputed ? key.name : textOf(key);
}

export function textOf(node: Node): string | undefined {
  if (node.type === "Literal" && typeof node.value === "string") return node.value;
  const isPlainTemplate = node.type === "TemplateLiteral" && node.expressions.length === 0;
  return isPlainTemplate ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
}

/** A property of an object literal, unless a later spread or computed key may replace it. */
export function propertyOf(object: Node, name: string): Node | undefined {
  if (object.type !== "ObjectExpression") return undefined;
  const nameOf = (own: Property) => keyName(own.key, own.computed);
  const last = object.properties.findLast((own) => own.type !== "Property" || [name, undefined].includes(nameOf(own)));
  return last?.type === "Property" && nameOf(last) === name ? last.value : undefined;
}

function definitionOf(node: Node, source: SourceCode): Scope.Definition | undefined {
  if (node.type !== "Identifier") return undefined;
  let scope: ReturnType<SourceCode["getScope"]> | null = source.getScope(node);
  while (scope && !scope.set.has(node.name)) scope = scope.upper;
  return scope?.set.get(node.name)?.defs[0];
}

/** What a member of a TypeScript enum of this file is set to. */
function enumMember(node: Node, name: string, source: SourceCode): Node | undefined {
  const declaration: EnumDeclaration | undefined = definitionOf(node, source)?.node;
  if (declaration?.type !== "TSEnumDeclaration") return undefined;
  return (declaration.body ?? declaration).members?.find(({ id }) => keyName(id, false) === name)?.initializer;
}

/** What a `const` of this file is set to. */
export function initialValue(node: Node, source: SourceCode): Node | undefined {
  const definition = definitionOf(node, source);
  if (definition?.type !== "Variable" || definition.parent.kind !== "const") return undefined;
  return definition.node.id.type === "Identifier" ? (definition.node.init ?? undefined) : undefined;
}

/** The literal that the expression stands for, through this file's constants; otherwise the expression itself. */
export function resolved(given: Node, source: SourceCode, steps = LONGEST_CHAIN): Node {
  const node = unwrapped(given);
  if (steps === 0) return node;
  if (node.type === "MemberExpression") {
    const name = keyName(node.property, node.computed);
    if (name === undefined) return node;
    const value = enumMember(node.object, name, source) ?? propertyOf(resolved(node.object, source, steps - 1), name);
    return value ? resolved(value, source, steps - 1) : node;
  }
  const initial = initialValue(node, source);
  if (!initial) return node;
  const fixed = frozenValue(initial);
  const value = resolved(fixed ?? initial, source, steps - 1);
  // An object or an array that a name holds can be changed after it is written.
  return fixed || textOf(value) !== undefined ? value : node;
}

/** The `value` in `value as const` or `Object.freeze(value)`. */
function frozenValue(node: Node): Node | undefined {
  if (WRAPPERS.includes(node.type)) {
    const { expression, typeAnnotation } = node as unknown as Wrapper;
    return typeAnnotation?.typeName?.name === "const" ? expression : frozenValue(expression);
  }
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const { object, property, computed } = node.callee;
  const isFreeze = object.type === "Identifier" && object.name === "Object" && keyName(property, computed) === "freeze";
  return isFreeze ? node.arguments[0] : undefined;
}
