// The boxes in which examples and exercises are written and run.
import {python, stop} from "./python.js";
import {element, lang, say} from "./words.js";

const button = (name, onclick) => element("button", {type: "button", className: name, onclick}, say(name));

function editor(code, onRun) {
  const box = element("textarea", {value: code, spellcheck: false, wrap: "off", ariaLabel: say("code")});
  for (const helper of ["autocapitalize", "autocorrect"]) box.setAttribute(helper, "off");
  const fit = () => box.rows = box.value.split("\n").length + 1;
  let lastKey;
  box.addEventListener("input", fit);
  box.addEventListener("keydown", event => {
    const indent = box.value.slice(0, box.selectionStart).split("\n").pop().match(/^ */)[0];
    const typed = {Tab: lastKey !== "Escape" && "    ", Enter: `\n${indent}`}[event.key];
    lastKey = event.key;
    if (event.isComposing || event.shiftKey || !typed) return;
    event.preventDefault();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun();
    else document.execCommand("insertText", false, typed);  // It alone keeps Ctrl-Z working.
  });
  fit();
  return box;
}

// A button that asks Python, a button that stops it, and a place for the result.
function runner(name, ask) {
  const output = element("pre", {className: "output", hidden: true, role: "status"});
  const stopper = Object.assign(button("stop", () => stop()), {hidden: true});
  const starter = button(name, async () => {
    starter.disabled = true;
    output.hidden = stopper.hidden = false;
    [output.textContent, output.dataset.state] = [say("running"), "running"];
    const result = await ask().catch(error => ({text: error.message, failed: true}));
    output.textContent = (result.earlier ? `${say("earlier")}\n` : "") + (result.text || say("nothing"));
    output.dataset.state = result.failed ? "failed" : result.text ? "done" : "silent";
    starter.disabled = false;
    stopper.hidden = true;
  });
  return {starter, stopper, output};
}

export function addExamples() {
  const earlier = [];  // A function for each example so far, which gives its code as it now is.
  for (const place of document.querySelectorAll(".example")) {
    const {code, module = "", needs} = place.dataset, printed = place.previousElementSibling;
    if (needs) {
      place.append(element("p", {className: "needs"}, say("needs").replace("{}", say(needs))));
      continue;
    }
    const before = module ? [] : [...earlier];
    const box = Object.assign(editor(code, () => starter.click()), {hidden: true});
    const {starter, stopper, output} = runner(module ? "runExample" : "run", () => {
      open(true);
      return python("example", box.value, before.map(own => own()), module);
    });
    const edit = button("edit", () => { open(true); box.focus(); });
    const undo = button("undo", () => { box.value = code; open(false); output.hidden = true; });
    // In a lesson, the source stays in view. Elsewhere the box takes the printed example's place.
    function open(isOpen) {
      box.hidden = undo.hidden = !isOpen;
      edit.hidden = isOpen;
      printed.hidden = isOpen && !module;
    }
    open(false);
    place.append(box, element("div", {className: "buttons"}, starter, edit, undo, stopper), output);
    earlier.push(() => box.value);
  }
}

export function addExercises() {
  const all = document.getElementById("answers");
  if (!all) return;
  const boxes = {}, note = element("p", {}, say("kept"));
  const cells = () => ({
    start: all.dataset.start,
    ...Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, box.value])),
  });
  // Each answer has a key of its own, so two tabs do not overwrite each other's work.
  function stored(action, name, ...value) {
    try {
      return localStorage[action](`naivebow exercise ${name}`, ...value);
    } catch {
      note.textContent = say("notKept");
    }
  }
  for (const place of all.querySelectorAll(".exercise")) {
    const {name, code} = place.dataset;
    const box = boxes[name] = editor(stored("getItem", name) || code, () => starter.click());
    box.addEventListener("input", () => stored("setItem", name, box.value));
    const {starter, stopper, output} = runner("check", () => python("exercise", name, cells(), lang));
    const buttons = element("div", {className: "buttons"}, starter, stopper);
    place.append(element("h3", {}, element("code", {}, name)), box, buttons, output);
  }
  addEventListener("storage", ({key, newValue}) => {
    const box = boxes[key?.replace("naivebow exercise ", "")];
    if (box && newValue) box.value = newValue;
  });
  function save() {
    const file = new Blob([Object.values(cells()).join("\n\n\n"), "\n"], {type: "text/x-python"});
    element("a", {href: URL.createObjectURL(file), download: "mine.py"}).click();
  }
  all.prepend(note);
  all.append(element("div", {className: "buttons"}, button("save", save)));
}
