// What the book adds to each page. Nothing large is fetched until it is needed.
import {addExamples} from "./examples.js";
import {addExercises} from "./exercises.js";
import {python} from "./python.js";
import {element, pageName, root} from "./words.js";

const load = name => new Promise(onload => {
  document.head.append(element("script", {src: `${root}assets/${name}`, onload}));
});

async function typeset() {
  const formulas = document.querySelectorAll("article .formula");
  if (!formulas.length) return;
  for (const formula of formulas) formula.textContent = formula.dataset.tex;  // It stays, if KaTeX never comes.
  const style = element("link", {rel: "stylesheet", href: `${root}assets/katex/katex.min.css`});
  const isStyled = new Promise(resolve => style.onload = resolve);
  document.head.append(style);
  await Promise.all([isStyled, load("katex/katex.min.js")]);
  for (const formula of formulas) {
    formula.replaceChildren();
    const options = {displayMode: formula.tagName === "DIV", throwOnError: false, strict: false};
    for (const tex of formula.dataset.tex.split("\\qquad")) {  // A narrow page breaks the line there.
      katex.render(tex, formula.appendChild(element("span")), options);
    }
  }
}

// A page has the same headings in both languages, so a place is a heading's number.
const headings = [...document.querySelectorAll("article :is(h2, h3)[id]")];

function linkTheLanguages() {
  for (const link of document.querySelectorAll("a[hreflang]")) {
    const address = link.href = `${root}${link.hreflang === "zh" ? "zh/" : ""}${pageName}`;
    link.addEventListener("click", event => {
      const passed = headings.filter(heading => heading.getBoundingClientRect().top < innerHeight / 3);
      event.stopPropagation();
      link.href = passed.length ? `${address}#place-${passed.length}` : address;
    });
  }
}

// Editors, formulas and then their fonts move the text. After Back, the browser finds the place.
function goToPlace() {
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  const [, number] = location.hash.match(/^#place-(\d+)$/) ?? [];
  (headings[number - 1] ?? document.querySelector(":target"))?.scrollIntoView();
}

// The theme opens its menu and its search with labels, which Tab would pass over.
for (const label of document.querySelectorAll("label.md-header__button")) label.tabIndex = 0;
linkTheLanguages();
addExamples();
addExercises();
if (document.querySelector("#playground form")) {
  window.naivebowAnswer = typed => python("playground", typed);
  load("playground.js");
}
goToPlace();
typeset().then(() => {
  goToPlace();
  document.fonts.ready.then(goToPlace);
});
