"""The page's script. It only sends what is typed, and shows what comes back."""

SCRIPT = """
(() => {
  const root = document.getElementById("playground"), form = root.querySelector("form");
  const fields = ["examples", "query", "alpha", "variant", "weighting"]
    .map(name => form.elements[name]).filter(Boolean);
  const key = `naivebow playground ${root.dataset.model}`;
  const firstValue = field => field.defaultValue ?? field.options[0].value;
  let isBusy = false, isStale = false, timer;

  // The book has no server, so it sets `naivebowAnswer` to a function that runs the same Python.
  const answer = window.naivebowAnswer ?? (async typed => {
    const response = await fetch("/answer", {
      method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(typed),
    }).catch(() => { throw new Error(root.dataset.noServer); });
    if (response.ok) return response.json();
    throw new Error(response.status === 413 ? root.dataset.tooLong : response.statusText);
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
    const typed = Object.fromEntries(new FormData(form));
    if (form.elements.alpha) typed.alpha = form.elements.alpha.valueAsNumber;
    await answer(typed).then(parts => isStale || show(parts), error => isStale || complain(error));
    isBusy = false;
    if (isStale) ask();
    else root.setAttribute("aria-busy", "false");
  }

  function offerWhatFits() {
    const {alpha, shown, variant, weighting} = form.elements;
    if (!alpha) return;
    shown.value = alpha.value;
    const offered = variant.selectedOptions[0].dataset.weightings.split(" ");
    for (const option of weighting.options) {
      option.hidden = option.disabled = !offered.includes(option.value);
    }
    if (!offered.includes(weighting.value)) weighting.value = offered[0];
  }

  function changed() {
    offerWhatFits();
    const own = fields.filter(field => field.value !== firstValue(field));
    // The two texts belong together, also on the page in the other language.
    const texts = [...form.querySelectorAll("textarea")];
    if (texts.some(field => own.includes(field))) own.push(...texts);
    try {
      localStorage.setItem(key, JSON.stringify(own.map(field => [field.name, field.value])));
    } catch {}  // The browser may keep nothing.
    isStale = true;
    root.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(ask, 60);
  }

  form.addEventListener("input", changed);
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(changed));
  try {
    const kept = JSON.parse(localStorage.getItem(key)) ?? [];
    for (const [name, value] of kept) form.elements[name].value = value;
  } catch {}
  // The page comes with the answer to its first example.
  if (fields.some(field => field.value !== firstValue(field))) changed();
})();
"""
