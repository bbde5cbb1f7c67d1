// The box of each exercise, its mark, and the count of those that have passed.
import {editor} from "./editor.js";
import {answersIn, fileOf} from "./files.js";
import {python} from "./python.js";
import {resultBox} from "./running.js";
import {hasUnstored, read, watch, write} from "./store.js";
import {button, element, lang, say} from "./words.js";

// Every page with an exercise has the first code of them all, since one answer may call another.
const starters = JSON.parse(document.querySelector("[data-starters]")?.dataset.starters ?? "{}");
const names = Object.keys(starters);
const answer = name => read(`exercise ${name}`) ?? starters[name];
const answers = (some = names) => Object.fromEntries(some.map(name => [name, answer(name)]));
const areCurrent = boxes => Object.keys(boxes).every(name => boxes[name] === answer(name));

// A mark is kept with all the code that earned it, so it counts only while that code is the same.
function hasPassed(name) {
  const boxes = JSON.parse(read(`passed ${name}`));
  return boxes !== null && areCurrent(boxes);
}

async function ask(action, name, ...more) {
  const given = answers(), result = await python(action, name, given, ...more, lang);
  const boxes = Object.fromEntries(result.used.map(name => [name, given[name]]));
  return {...result, boxes, isCurrent: () => areCurrent(boxes)};
}

async function marked(name) {
  const result = await ask("exercise", name);
  write(`passed ${name}`, result.failed ? null : JSON.stringify(result.boxes));
  return result;
}

async function tried(name, input) {
  const code = input(), result = await ask("trial", name, code);
  return {...result, isCurrent: () => result.isCurrent() && input() === code};
}

// It gives the function that checks the exercise.
function addExercise(place) {
  const {name, call} = place.dataset, checking = resultBox(), trying = resultBox();
  const check = () => checking.run(marked(name));
  const tryIt = () => trying.run(tried(name, () => read(`input ${name}`) ?? call));
  const view = editor(`exercise ${name}`, starters[name], say("answer", name), check);
  function reset() {
    const keys = [`exercise ${name}`, `input ${name}`].filter(key => read(key) !== null);
    if (!keys.length || !confirm(say("lose"))) return;
    keys.forEach(key => write(key, null));
    view.focus();  // So that Ctrl+Z brings the answer back.
  }
  const mark = element("span", {className: "mark"}), warning = element("p", {className: "warning"}, say("notKept"));
  place.querySelector("h3").append(mark);
  place.append(
    view.dom,
    warning,
    element("div", {className: "buttons"}, button("check", check), button("reset", reset), checking.stopper),
    checking.output,
    element("details", {className: "trial"},
      element("summary", {}, say("ownInput")),
      editor(`input ${name}`, call, say("ownInput"), tryIt).dom,
      element("div", {className: "buttons"}, button("try", tryIt), trying.stopper),
      trying.output,
    ),
  );
  watch(() => {
    mark.textContent = hasPassed(name) ? say("passed") : "";
    warning.hidden = !hasUnstored();
  });
  return check;
}

function save(warning) {
  const {text, clashes} = fileOf(answers()), file = new Blob([text], {type: "text/x-python"});
  element("a", {href: URL.createObjectURL(file), download: "mine.py"}).click();
  warning.textContent = say("clash", clashes.join(", "));
  warning.hidden = !clashes.length;
}

// It gives whether any box was filled.
async function open(file) {
  const found = await file.arrayBuffer()
    .then(bytes => answersIn(new TextDecoder("utf-8", {fatal: true}).decode(bytes), names))
    .catch(() => ({}));
  const filled = Object.keys(found);
  if (!filled.length) return alert(say("noAnswers", file.name));
  const lost = filled.filter(name => ![starters[name], found[name]].includes(answer(name).trimEnd()));
  if (lost.length && !confirm(say("replace", lost.join(", ")))) return false;
  for (const name of filled) write(`exercise ${name}`, found[name]);
  return true;
}

function addProgress(place, checks) {
  const count = element("strong", {role: "status"}), bar = element("progress", {max: names.length});
  const links = names.map(name => element("a", {href: `#exercise-${name}`}, name));
  const warning = element("p", {className: "warning", role: "status", hidden: true});
  const checkAll = () => checks.forEach(check => check());
  const chooser = element("input", {type: "file", accept: ".py,.txt", hidden: true});
  chooser.onchange = async () => {
    if (await open(chooser.files[0])) checkAll();
    chooser.value = "";
  };
  const buttons = [button("checkAll", checkAll), button("save", () => save(warning)), button("open", () => chooser.click())];
  place.append(
    element("p", {}, count, bar),
    element("p", {className: "names"}, ...links),
    element("div", {className: "buttons"}, ...buttons, chooser),
    warning,
  );
  watch(() => {
    bar.value = names.filter(hasPassed).length;
    count.textContent = say("count", bar.value, names.length);
    links.forEach((link, index) => link.classList.toggle("passed", hasPassed(names[index])));
  });
}

export function addExercises() {
  const places = [...document.querySelectorAll(".exercise")], progress = document.getElementById("progress");
  places[0]?.before(element("p", {className: "help"}, say("about"), say("keys")));
  const checks = places.map(addExercise);
  if (progress) addProgress(progress, checks);
}
