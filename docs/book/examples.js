// The buttons under each example, and the box in which it is edited. The printed example always stays.
import {editor} from "./editor.js";
import {python} from "./python.js";
import {resultBox} from "./running.js";
import {read, watch, write} from "./store.js";
import {button, element, home, pageName, say} from "./words.js";

export function addExamples() {
  const earlier = [];
  for (const place of document.querySelectorAll(".example")) {
    const {needs, module} = place.dataset;
    if (needs) {
      const download = element("a", {href: `${home}download.html`}, say("download"));
      place.append(element("p", {className: "help"}, say("needs", say(needs)), download));
    } else {
      earlier.push(addExample(place, earlier.length + 1, module ? [] : [...earlier]));
    }
  }
}

// An example runs after the earlier ones, as the reader has left them.
function addExample(place, number, earlier) {
  const {code, module = ""} = place.dataset;
  const key = `example ${module || pageName} ${code}`;  // The same in both languages, if the code is.
  const isEdited = () => read(key) !== null, current = () => read(key) ?? code;
  const earlierCode = () => earlier.map(example => example.current());
  const allCode = () => JSON.stringify([...earlierCode(), current()]);
  const {output, stopper, run} = resultBox();
  const holder = element("div"), edits = element("div", {className: "edits", hidden: true});
  let view, isOpen = false;

  async function ask() {
    const before = allCode();
    const result = await python("example", current(), earlierCode(), module);
    return {...result, earlier: earlier[result.earlier - 1]?.link(), isCurrent: () => allCode() === before};
  }

  function start() {
    edits.hidden = false;
    run(ask());
  }

  function open(wanted) {
    isOpen = wanted || isEdited();
    if (isOpen && !view) {
      view = editor(key, code, say("code"), start);
      holder.append(view.dom, element("p", {className: "help"}, say("keys")));
    }
    holder.hidden = undo.hidden = !isOpen;
    edit.hidden = isOpen;
  }

  // It gives whether the example is now as printed.
  function reset() {
    if (isEdited() && !confirm(say("lose"))) return false;
    write(key, null);
    open(false);
    return true;
  }

  const edit = button("edit", () => {
    open(true);
    view.focus();
  });
  const undo = button("undo", () => reset() && edit.focus());
  const starter = button(module ? "runExample" : "run", start);
  place.previousElementSibling.id = `example-${number}`;
  place.append(holder, element("div", {className: "buttons"}, starter, edit, undo, stopper), edits, output);
  watch(() => {
    open(isOpen);
    edits.replaceChildren(...earlier.filter(example => example.isEdited()).map(noteOnEdit));
  });
  const link = () => element("a", {href: `#example-${number}`}, say("example", number));
  return {current, isEdited, reset, link};
}

function noteOnEdit(example) {
  return element("p", {className: "warning"}, say("usesEdit"), example.link(), " ", button("resetThat", example.reset));
}
