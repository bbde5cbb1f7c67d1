"""The page. Its script only sends what is typed, and shows what comes back."""

from __future__ import annotations

import html

from ..engine.variants import VARIANTS
from ..engine.weighting import WEIGHTINGS
from ..render.phrases import Say
from ..render.text import escaped
from .phrases import playground_phrasebook

STYLE = """
* { box-sizing: border-box }
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff; margin: 0 auto;
       padding: 1em; max-width: 92em; overflow-wrap: anywhere }
header { display: flex; justify-content: space-between; align-items: baseline; gap: 1em }
h1 { font-size: 1.3em; margin: 0 0 .6em }
h2 { font-size: 1em; margin: 0 0 .4em; border-bottom: 1px solid #d8dee4 }
main { display: grid; gap: 1em 2em;
       grid-template-columns: repeat(auto-fit, minmax(min(26em, 100%), 1fr)) }
main > div { min-width: 0 }
section, form { margin-bottom: 1.2em }
section:has(> div:empty) { display: none }
label { display: block; margin-top: .6em; font-weight: 600 }
textarea, input[type=range] { width: 100%; font: inherit }
select { font: inherit }
.choices { display: flex; flex-wrap: wrap; gap: 0 1.5em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .15em .5em; border-bottom: 1px solid #eee }
#probabilities table { width: 100% }
#probabilities td { width: 70% }
pre { background: #f6f8fa; padding: .7em; margin: 0; overflow-x: auto; font-size: 12.5px }
#source pre { white-space: pre-wrap }
#message p { background: #fff4d6; border-left: 4px solid #c88600; padding: .4em .7em }
"""
SCRIPT = """
const form = document.querySelector("form"), message = document.getElementById("message");
let newest = 0, timer;

function show(parts) {
  for (const part of document.querySelectorAll(".part")) part.innerHTML = parts[part.id] || "";
}

function complain(text) {
  show({});
  message.appendChild(document.createElement("p")).textContent = text;
}

async function ask(turn) {
  const typed = Object.fromEntries(new FormData(form));
  if (form.elements.alpha) typed.alpha = form.elements.alpha.valueAsNumber;
  try {
    const response = await fetch("/answer", {
      method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(typed),
    });
    const parts = response.ok ? await response.json() : null;
    if (turn !== newest) return;  // Something newer was typed meanwhile.
    if (parts) show(parts);
    else complain(response.status === 413 ? form.dataset.tooLong : response.statusText);
  } catch {
    if (turn === newest) complain(form.dataset.noServer);
  }
}

function changed() {
  if (form.elements.alpha) form.elements.shown.value = form.elements.alpha.value;
  clearTimeout(timer);
  timer = setTimeout(ask, 40, ++newest);
}

form.addEventListener("input", changed);
form.addEventListener("submit", event => event.preventDefault());
changed();
"""


def page(lang: str, model_name: str | None) -> str:
    """With a saved model, there is nothing to set but the text to classify."""
    say, other = playground_phrasebook(lang), "zh" if lang == "en" else "en"
    title = f"{say('title')}: {model_name}" if model_name else say("title")
    query = "" if model_name else say("first query")

    def sections(*names: str) -> str:
        return "".join(
            f'<section><h2>{say(name)}</h2><div class="part" id="{name}"></div></section>'
            for name in names
        )

    return f"""<!DOCTYPE html>
<html lang="{lang}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{escaped(title)}</title><style>{STYLE}</style></head><body>
<header><h1>{escaped(title)}</h1>
<a href="/?lang={other}" lang="{other}">{say("other language")}</a></header>
<main><div>
<form autocomplete="off" data-too-long="{say("too long")}" data-no-server="{say("no server")}">
<input type="hidden" name="lang" value="{lang}">
{"" if model_name else _examples(say)}
<label for="query">{say("query")}</label>
<textarea id="query" name="query" rows="2" dir="auto">{query}</textarea>
{"" if model_name else _settings(say, lang)}
</form>
<div class="part" id="message" role="status"></div>
<div aria-live="polite">{sections("probabilities")}</div>{sections("evidence")}
</div><div>{sections("vocabulary", "vectors", "arithmetic")}</div>
<div>{sections("source")}</div></main>
<script src="/script.js"></script></body></html>
"""


def _examples(say: Say) -> str:
    return f"""<label for="examples">{say("examples")}</label>
<textarea id="examples" name="examples" rows="6">{html.escape(say("first examples"))}</textarea>"""


def _settings(say: Say, lang: str) -> str:
    def choice(name: str, options: list[str]) -> str:
        listed = "".join(f"<option>{option}</option>" for option in options)
        return f'<label>{say(name)} <select id="{name}" name="{name}">{listed}</select></label>'

    # The Chinese example is cut into words already, so that it gives the textbook's numbers.
    checked = " checked" if lang == "zh" else ""
    return f"""<label for="alpha">{say("alpha")}:
<output name="shown" for="alpha">1</output></label>
<input type="range" id="alpha" name="alpha" min="0" max="5" step="0.05" value="1">
<div class="choices">{choice("variant", list(VARIANTS))}{choice("weighting", list(WEIGHTINGS))}
<label><input type="checkbox" name="spaces"{checked}> {say("spaces")}</label></div>"""
