// What the book adds to each page. Nothing large is fetched until it is needed.
import {addExamples, addExercises} from "./editors.js";
import {python} from "./python.js";
import {element, lang} from "./words.js";

const asset = name => new URL(name, import.meta.url).href;
const load = name => new Promise(onload => {
  document.head.append(element("script", {src: asset(name), onload}));
});

async function typeset() {
  const formulas = document.querySelectorAll(".arithmatex");
  if (!formulas.length) return;
  document.head.append(element("link", {rel: "stylesheet", href: asset("katex/katex.min.css")}));
  await load("katex/katex.min.js");
  for (const formula of formulas) {
    const options = {displayMode: formula.tagName === "DIV", throwOnError: false, strict: false};
    katex.render(formula.textContent.trim().slice(2, -2), formula, options);
  }
}

// A page has the same sections in both languages, so its place is a section's number.
function keepPlace() {
  const headings = [...document.querySelectorAll("article h2[id]")];
  for (const link of document.querySelectorAll("a[hreflang]")) {
    const address = link.href.split("#")[0];
    link.addEventListener("click", event => {
      const passed = headings.filter(own => own.getBoundingClientRect().top < innerHeight / 3);
      event.stopPropagation();
      link.href = passed.length ? `${address}#section-${passed.length}` : address;
    });
  }
  const [, number] = location.hash.match(/^#section-(\d+)$/) ?? [];
  return () => headings[number - 1]?.scrollIntoView();
}

for (const link of document.querySelectorAll("a[data-chinese]")) {
  if (lang === "en") link.href = link.dataset.chinese;
}
const goToPlace = keepPlace();
addExamples();
addExercises();
if (document.getElementById("playground")) {
  window.naivebowAnswer = typed => python("playground", typed);
  load("playground.js");
}
goToPlace();
typeset().then(() => {  // Formulas, and then their fonts, move the text.
  goToPlace();
  document.fonts.ready.then(goToPlace);
});
