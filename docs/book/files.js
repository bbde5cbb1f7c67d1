// From the exercises' boxes to a Python file, and back.
import {say} from "./words.js";

// `naivebow check` knows this line, and judges the code below it as the book judges a box.
const MARKER = /^# %% exercise: (\w+)$/gm;
// The start of a top-level definition, import or assignment. A decorator stays with its function.
const DEFINITION = /^(?<!^@.*\n)(?=def |class |@|import |from |\w[\w, ]*(?::.+)?=(?!=))/m;

export function fileOf(answers) {
  const parts = Object.entries(answers).map(([name, code]) =>
    `# %% exercise: ${name}\n${code.replace(MARKER, "# $1").trimEnd()}\n`);
  return [`"""${say("fileNote")}"""\n\nimport math\n`, ...parts].join("\n\n");
}

const wordsIn = code => code.match(/[\p{L}\p{N}_]+/gu) ?? [];

function namesDefinedBy(code) {
  if (code.startsWith("import math\n")) return [];  // Every box has it.
  const [, names = ""] = code.match(/^(?:from \S+ )?import (\([^)]*|.*)/)
    ?? code.match(/^(?!def |class )(\w[\w, ]*)(?::.+)?=/)
    ?? code.match(/^(?:def|class) +([^\s(:]+)/m)
    ?? [];
  return wordsIn(names);
}

// A file that the book did not save has no boxes. So each answer gets a copy of the helpers that it uses.
export function answersIn(text, names) {
  const [top, ...boxes] = text.replace(/\r\n?/g, "\n").split(MARKER);
  const parts = top.split(DEFINITION).map(code => ({code: code.trimEnd(), defines: namesDefinedBy(code)}));
  const isAnswer = part => names.includes(part.defines[0]);
  const helpers = parts.filter(part => !isAnswer(part)), found = {};
  for (const part of parts.filter(isAnswer)) {
    if (!(part.defines[0] in found) || part.code.match(/^def /m)) found[part.defines[0]] = part.code;
  }
  for (let i = 0; i < boxes.length; i += 2) {
    if (names.includes(boxes[i])) found[boxes[i]] = boxes[i + 1].slice(1).trimEnd();
  }
  for (const [name, code] of Object.entries(found)) {
    const needed = new Set(helpers.filter(part => /^from .* import \*/.test(part.code))), words = new Set(wordsIn(code));
    for (const word of words) {  // It grows on the way, since a helper may use another.
      for (const part of helpers.filter(part => part.defines.includes(word))) {
        needed.add(part);
        wordsIn(part.code).forEach(other => words.add(other));
      }
    }
    found[name] = [...helpers.filter(part => needed.has(part)).map(part => part.code), code].join("\n\n");
  }
  return found;
}
