// What the code in a box is made of. A box may hold lines that only try its answer.
import {pythonLanguage} from "@codemirror/lang-python";

const DEFINITION = /^(?:def |async def |class |@|import |from |\w+ *= *lambda\b)/;
const NOT_AT_THE_TOP = ["return", "yield"];

// Each top-level statement, with the comments and the empty lines below it.
function statementsOf(code) {
  const starts = [0];
  for (let node = pythonLanguage.parser.parse(code).topNode.firstChild; node; node = node.nextSibling) {
    const startsALine = code[node.from - 1] === "\n" && /[^\s#]/.test(code[node.from] ?? "");
    if (startsALine && node.from > starts.at(-1)) starts.push(node.from);
  }
  return starts.map((start, index) => described(code.slice(start, starts[index + 1])));
}

function described(code) {
  const tree = pythonLanguage.parser.parse(code), statement = {code, names: [], isBroken: false};
  tree.iterate({enter(node) {
    if (node.type.isError) statement.isBroken = true;
    if (["VariableName", ...NOT_AT_THE_TOP].includes(node.name)) statement.names.push(code.slice(node.from, node.to));
  }});
  // A call of a method, such as `table.append(1)`, may prepare something that the answer needs.
  statement.onlyShows = tree.topNode.getChild("ExpressionStatement") !== null && !/^\w+\.\w+\(/.test(code);
  statement.isDefinition = DEFINITION.test(code);
  return statement;
}

export const wordsIn = code => code.match(/[\p{L}\p{N}_]+/gu) ?? [];

export function namesDefinedBy(code) {
  if (code.startsWith("import math\n")) return [];  // Every box has it.
  const [, names = ""] = code.match(/^(?:from \S+ )?import (\([^)]*|.*)/)
    ?? code.match(/^(?!def |class )(\w[\w, ]*)(?::.+)?=/)
    ?? code.match(/^(?:def|class) +([^\s(:]+)/m)
    ?? [];
  return wordsIn(names);
}

// The box's statements. `isTrial` marks those that could break `import mine`, and that no answer needs.
export function partsOf(name, code, exercises) {
  const parts = statementsOf(code), tried = new Set([...exercises, ...NOT_AT_THE_TOP]);
  const answer = parts.find(part => namesDefinedBy(part.code)[0] === name && (part.isDefinition || !code.includes(`def ${name}(`)));
  for (const part of parts) {
    const isKept = part.isDefinition || part === answer;
    part.isTrial = part.isBroken || (!isKept && (part.onlyShows || part.names.some(each => tried.has(each))));
    if (part.isTrial && !isKept) namesDefinedBy(part.code).forEach(each => tried.add(each));
  }
  return parts;
}

// Whether it is empty, or still the starter of the book or of `naivebow exercises`.
export function isBlank(code) {
  const bare = code.replace(/"""[^]*?"""|#.*/g, "").trim();
  return /^(?:def \w+\([^)]*\):\s*(?:raise NotImplementedError(?:\(\))?|pass))?$/.test(bare);
}
