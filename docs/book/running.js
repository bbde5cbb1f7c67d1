// The place where a result shows, and the button that stops Python.
import {stop} from "./python.js";
import {watch} from "./store.js";
import {button, element, root, say} from "./words.js";

// A result may name its step of the tutorial. That becomes a link.
function linked(text) {
  return text.split(/(docs\/tutorial(?:\.zh)?\.md#\S+)/).map((part, index) => {
    const page = part.includes(".zh.md") ? "zh/tutorial.html" : "tutorial.html";
    return index % 2 ? element("a", {href: `${root}${page}#${part.split("#")[1]}`}, part) : part;
  });
}

// `run` takes a promise of a result, whose `isCurrent()` says whether its code is still the same.
export function resultBox() {
  const output = element("pre", {className: "output", hidden: true, role: "status"});
  const stopper = Object.assign(button("stop", () => stop()), {hidden: true});
  let result, latest;
  output.dataset.note = say("changed");

  // A failure stays, marked as old, since the reader needs its hints while mending the code.
  function show() {
    if (!result) return;
    const isOld = !result.isCurrent();
    output.hidden = isOld && !result.failed;
    output.classList.toggle("old", isOld);
  }

  async function run(promise) {
    [result, latest] = [undefined, promise];
    output.hidden = stopper.hidden = false;
    output.classList.remove("old");
    [output.textContent, output.dataset.state] = [say("running"), "running"];
    const answer = await promise.catch(({message}) => ({text: message, failed: true, isCurrent: () => true}));
    if (promise !== latest) return;
    result = answer;
    const blame = result.earlier ? [say("earlier"), result.earlier, "\n"] : [];
    output.replaceChildren(...blame, ...linked(result.text || say("nothing")));
    output.dataset.state = result.failed ? "failed" : result.text ? "done" : "silent";
    stopper.hidden = true;
    show();
  }

  watch(show);
  return {output, stopper, run};
}
