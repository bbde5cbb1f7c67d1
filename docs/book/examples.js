// The buttons under each example, and the box in which it is edited.
import {editor} from "./editor.js";
import {python} from "./python.js";
import {resultBox} from "./running.js";
import {read, watch, write} from "./store.js";
import {button, element, pageName, say} from "./words.js";

export function addExamples() {
  const earlier = [];  // A function for each example so far, which gives its code as it now is.
  for (const place of document.querySelectorAll(".example")) {
    const {needs, module} = place.dataset;
    if (needs) place.append(element("p", {className: "help"}, say("needs", say(needs))));
    else earlier.push(addExample(place, module ? [] : [...earlier]));
  }
}

function addExample(place, earlier) {
  const {code, module = ""} = place.dataset, printed = place.previousElementSibling;
  const key = `example ${module || pageName} ${code}`;  // The same in both languages, if the code is.
  const current = () => read(key) ?? code;
  const allCode = () => JSON.stringify([...earlier, current].map(get => get()));
  const {output, stopper, run} = resultBox(), holder = element("div");
  let view, isOpen = false;

  async function ask() {
    const before = allCode();
    const result = await python("example", current(), earlier.map(get => get()), module);
    return {...result, isCurrent: () => allCode() === before};
  }

  function start() {
    open(true);
    run(ask());
  }

  // In a lesson, the source stays in view. Elsewhere the box takes the printed example's place.
  function open(wanted) {
    isOpen = wanted || read(key) !== null;
    if (isOpen && !view) holder.append((view = editor(key, code, say("code"), start)).dom);
    holder.hidden = undo.hidden = !isOpen;
    edit.hidden = isOpen;
    printed.hidden = isOpen && !module;
  }

  const edit = button("edit", () => {
    open(true);
    view.focus();
  });
  const undo = button("undo", () => {
    if (read(key) !== null && !confirm(say("lose"))) return;
    write(key, null);
    open(false);
    edit.focus();
  });
  const starter = button(module ? "runExample" : "run", start);
  place.append(holder, element("div", {className: "buttons"}, starter, edit, undo, stopper), output);
  open(false);
  watch(() => open(isOpen));
  return current;
}
