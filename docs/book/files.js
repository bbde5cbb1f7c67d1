// From the exercises' boxes to a Python file, and back.
import {isBlank, namesDefinedBy, partsOf, wordsIn} from "./boxes.js";
import {say} from "./words.js";

// `naivebow check` knows these two marks, and judges the code of each part as the book judges a box.
const MARKER = /^# %% exercise: (\w+)$/gm;
const NOT_ON_IMPORT = "# not on import:";
// The start of a top-level definition, import or assignment. A decorator stays with its function.
const DEFINITION = /^(?<!^@.*\n)(?=def |class |@|import |from |\w[\w, ]*(?::.+)?=(?!=))/m;

// It gives the file's text, and each name that two boxes define differently.
export function fileOf(answers) {
  const names = Object.keys(answers), definitions = new Map(), clashes = new Set();
  let text = `"""${say("fileNote")}"""\n\nimport math\n`;
  for (const [name, code] of Object.entries(answers)) {
    text += `\n\n# %% exercise: ${name}\n`;
    for (const part of partsOf(name, `${code.replace(MARKER, "# $1").trimEnd()}\n`, names)) {
      text += part.isTrial ? part.code.replace(/^(?=.)/gm, `${NOT_ON_IMPORT} `) : part.code;
      if (part.isTrial || !/^(?:def|class) /.test(part.code)) continue;
      const [defined] = namesDefinedBy(part.code), source = part.code.trimEnd();
      if (definitions.has(defined) && definitions.get(defined) !== source) clashes.add(defined);
      definitions.set(defined, source);
    }
  }
  return {text, clashes: [...clashes]};
}

// The answers that a file has, with no blank ones. A file that the book did not save has no boxes,
// so each answer gets a copy of the helpers that it uses.
export function answersIn(text, names) {
  const [top, ...boxes] = text.replace(/\r\n?/g, "\n").split(MARKER);
  const parts = top.split(DEFINITION).map(code => ({code: code.trimEnd(), defines: namesDefinedBy(code)}));
  const isAnswer = part => names.includes(part.defines[0]);
  const helpers = parts.filter(part => !isAnswer(part)), found = {};
  for (const part of parts.filter(part => isAnswer(part) && !isBlank(part.code))) {
    if (!(part.defines[0] in found) || part.code.match(/^def /m)) found[part.defines[0]] = part.code;
  }
  for (let i = 0; i < boxes.length; i += 2) {
    const code = boxes[i + 1].replace(new RegExp(`^${NOT_ON_IMPORT} ?`, "gm"), "");
    if (names.includes(boxes[i]) && !isBlank(code)) found[boxes[i]] = code.slice(1).trimEnd();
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
