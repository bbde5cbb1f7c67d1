"""The page's script. It only sends what is typed, and shows what comes back."""

SCRIPT = """
(() => {
  const root = document.getElementById("playground"), form = root.querySelector("form");
  const fields = ["examples", "query", "alpha", "variant", "weighting"]
    .map(name => form.elements[name]).filter(Boolean);
  const {model, noServer, otherModel, tooLong, lose} = root.dataset;
  const key = `naivebow playground ${model}`;
  const firstValue = field => field.defaultValue ?? field.options[0].value;
  let chosen = new Map(), isBusy = false, isStale = false, timer;

  // The book has no server, so it sets `naivebowAnswer` to a function that runs the same Python.
  const answer = window.naivebowAnswer ?? (async typed => {
    const response = await fetch("/answer", {
      method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(typed),
    }).catch(() => { throw new Error(noServer.replace("PORT", location.port || 80)); });
    if (response.ok) return response.json();
    throw new Error({409: otherModel, 413: tooLong}[response.status] ?? response.statusText);
  });

  function show(parts) {
    for (const part of root.querySelectorAll(".part")) {
      const scrolled = part.firstElementChild?.scrollLeft;
      part.innerHTML = parts[part.id] || "";
      if (scrolled && part.firstElementChild) part.firstElementChild.scrollLeft = scrolled;
    }
  }

  function complain(error) {
    show({});
    const message = root.querySelector("#message");
    message.appendChild(document.createElement("p")).textContent = error.message;
  }

  // One question at a time. What is typed meanwhile waits, and only the newest is asked.
  async function ask() {
    if (isBusy) return;
    isBusy = true;
    isStale = false;
    const typed = {...Object.fromEntries(new FormData(form)), model};
    if (form.elements.alpha) typed.alpha = form.elements.alpha.valueAsNumber;
    await answer(typed).then(parts => isStale || show(parts), error => isStale || complain(error));
    isBusy = false;
    if (isStale) ask();
    else root.setAttribute("aria-busy", "false");
  }

  // The form only shows what was chosen. So a model that cannot use the weighting does not lose it.
  function fill() {
    for (const field of fields) {
      const value = chosen.get(field.name) ?? firstValue(field);
      if (field.value !== value) field.value = value;
    }
    const {alpha, shown, variant, weighting} = form.elements;
    if (alpha) {
      shown.value = alpha.value;
      const offered = variant.selectedOptions[0].dataset.weightings.split(" ");
      for (const option of weighting.options) option.disabled = !offered.includes(option.value);
      if (!offered.includes(weighting.value)) weighting.value = offered[0];
    }
    if (!chosen.size && !timer) return;  // The page comes with the answer to its first example.
    isStale = true;
    root.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(ask, 60);
  }

  function load() {
    try {
      chosen = new Map(JSON.parse(localStorage.getItem(key)));
    } catch {}  // The browser may keep nothing.
    fill();
  }

  function keep() {
    try {
      localStorage.setItem(key, JSON.stringify([...chosen]));
    } catch {}
    fill();
  }

  // In a narrow window the results stand above the slider. They keep their height while it is held.
  function holdStill(isHeld) {
    const results = root.querySelector(".results");
    root.style.minHeight = isHeld ? `${root.getBoundingClientRect().height}px` : "";
    results.style.height = isHeld ? `${results.getBoundingClientRect().height}px` : "";
    results.style.overflowY = isHeld ? "clip" : "";
  }

  form.elements.alpha?.addEventListener("pointerdown", () => holdStill(true));
  for (const end of ["mouseup", "touchend", "touchcancel"]) {
    addEventListener(end, () => holdStill(false));
  }
  form.addEventListener("input", ({target}) => {
    // The two texts belong together, also on the page in the other language.
    const changed = target.type === "textarea" ? form.querySelectorAll("textarea") : [target];
    for (const field of changed) chosen.set(field.name, field.value);
    keep();
  });
  form.elements.restore?.addEventListener("click", () => {
    if (chosen.has("query") && !confirm(lose)) return;
    chosen.clear();
    keep();
  });
  form.addEventListener("submit", event => event.preventDefault());
  addEventListener("storage", event => event.key === key && load());  // Another tab has typed.
  addEventListener("pageshow", load);
  load();
})();
"""
