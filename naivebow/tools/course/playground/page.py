"""The page: the answer first, then the words that decided it, then the arithmetic."""

from __future__ import annotations

import html

from naivebow.engine.variants import NAMED_TRAITS
from naivebow.engine.weighting import WEIGHTINGS
from naivebow.render.phrases import Say
from naivebow.render.table import FOR
from naivebow.render.text import escaped
from naivebow.tools.course.playground.answers import Model, answer
from naivebow.tools.course.playground.phrases import playground_phrasebook

# Every rule is for this element alone, since the book puts it inside a page of its own.
STYLE = """
#playground { container-type: inline-size; font-size: 15px; line-height: 1.5;
  overflow-wrap: anywhere }
#playground * { box-sizing: border-box; min-width: 0 }
#playground form { display: grid; gap: 0 2em; grid-template-columns: minmax(0, 1fr) }
@container (min-width: 46em) {
  #playground form { grid-template: auto auto 1fr / minmax(0, 2fr) minmax(0, 3fr) }
  #playground .results { grid-area: 1 / 2 / 3 }
  #playground .settings { grid-area: 2 / 1 / 4 }
  #playground .details { grid-area: 3 / 2 }
}
#playground :is(h2, label, summary) { font-size: 1em; font-weight: 600; margin: .9em 0 .2em }
#playground label { display: block }
#playground p { margin: .4em 0 }
#playground .help { color: #59636e; font-size: .87em; font-weight: 400 }
#playground :is(textarea, select, button) { font: inherit; font-size: 16px; color: inherit;
  background: #fff; border: 1px solid #8c959f; border-radius: 4px; padding: .3em .5em }
#playground :is(textarea, select, input) { width: 100%; margin: 0 }
#playground :focus-visible { outline: 2px solid #4285f4; outline-offset: 1px }
#playground button { margin-top: 1em; cursor: pointer; font-size: .9em }
#playground :is(section, details):has(> .part:empty) { display: none }
#playground .verdict { font-size: 1.5em; font-weight: 700; margin: 0 }
#playground .bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto;
  gap: .25em .7em; align-items: center; font-variant-numeric: tabular-nums }
#playground .bar { background: #eaeef2 }
#playground .bar span { display: block; height: 1.1em; background: rgb(BLUE) }
#playground .text { font-size: 1.15em; line-height: 1.8; max-height: 14em; overflow-y: auto }
#playground .chip { display: inline-block; border-left: 4px solid #59636e; background: #f6f8fa;
  padding: 0 .5em; margin: .15em 0 }
#playground table { border-collapse: collapse; overflow-wrap: normal; white-space: nowrap }
#playground :is(th, td) { padding: .15em .5em; border-bottom: 1px solid #eaeef2 }
#playground textarea { field-sizing: content; min-height: 3.6em; max-height: 70vh }
#playground .work { background: #f6f8fa; padding: .7em; font: 12.5px/1.5 monospace }
#playground .work samp { display: block; padding-left: 6ch; text-indent: -6ch;
  white-space: pre-wrap }
#playground thead th { white-space: normal !important; word-break: keep-all; min-width: 4em }
#playground #message p { background: #fff4d6; border-left: 4px solid #c88600; padding: .4em .7em }
#playground .busy { visibility: hidden; float: right; margin-top: 1em }
#playground[aria-busy=true] .busy { visibility: visible }
#playground[aria-busy=true] .part { opacity: .35; transition: opacity .2s .2s }
""".replace("BLUE", FOR)
AROUND = """
body { font-family: system-ui, sans-serif; color: #1f2328; background: #fff; margin: 0 auto;
       padding: .7em 1em; max-width: 70em }
header { display: flex; justify-content: space-between; align-items: baseline; gap: 1em }
header a { white-space: nowrap }
h1 { font-size: 1.3em; margin: 0; overflow-wrap: anywhere }
"""


def page(lang: str, model: Model | None = None, name: str | None = None) -> str:
    """A whole page, for the server."""
    say, other = playground_phrasebook(lang), "zh" if lang == "en" else "en"
    title = escaped(f"{say('title')}: {name}" if name else say("title"))
    return f"""<!DOCTYPE html>
<html lang="{lang}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{title}</title><style>{AROUND}</style></head><body>
<header><h1>{title}</h1><a href="/?lang={other}" lang="{other}">{say("other language")}</a></header>
<main>{playground(lang, model, name)}</main><script src="/script.js"></script></body></html>
"""


def playground(lang: str, model: Model | None = None, name: str | None = None) -> str:
    """With a saved model, there is nothing to set but the text to classify."""
    say = playground_phrasebook(lang)
    query = "" if model else say("first query")
    parts = answer({"lang": lang, "examples": say("first examples"), "query": query}, model)

    def part(id: str) -> str:
        return f'<div class="part" id="{id}">{parts.get(id, "")}</div>'

    folded = "".join(
        f"<details><summary>{say(id)}</summary>{part(id)}</details>"
        for id in ("vocabulary", "vectors", "source")
    )
    return f"""<div id="playground" aria-busy="false" data-model="{html.escape(name or "")}"
data-too-long="{say("too long")}" data-no-server="{say("no server", "PORT")}"
data-other-model="{say("other model")}" data-lose="{say("lose")}">
<style>{STYLE}</style>
<p class="help">{say("about")}{"" if model else say("about the example")}</p>
<form autocomplete="off"><input type="hidden" name="lang" value="{lang}">
<div>{"" if model else _examples(say)}
<label for="query">{say("query")}</label>
<textarea id="query" name="query" rows="2" dir="auto">{query}</textarea></div>
<div class="results"><span class="busy help" role="status">{say("busy")}</span>
<div aria-live="polite">{part("message")}
<section><h2>{say("answer")}</h2>{part("probabilities")}</section></div>
<section><h2>{say("evidence")}</h2>{part("evidence")}</section></div>
<div class="settings">{"" if model else _settings(say)}</div>
<div class="details"><section><h2>{say("arithmetic")}</h2>{part("arithmetic")}</section>
{folded}</div>
</form></div>"""


def _examples(say: Say) -> str:
    return f"""<label for="examples">{say("examples")}
<span class="help">{say("examples help")}</span></label>
<textarea id="examples" name="examples" rows="8">{html.escape(say("first examples"))}</textarea>"""


def _settings(say: Say) -> str:
    variants = "".join(
        f'<option value="{name}" data-weightings="{" ".join(its.weightings)}">{say(name)}</option>'
        for name, its in NAMED_TRAITS.items()
    )
    weightings = "".join(f'<option value="{w}">{say(f"by {w}")}</option>' for w in WEIGHTINGS)
    return f"""<label for="alpha">{say("alpha")}:
<output name="shown" for="alpha">1</output></label>
<input type="range" id="alpha" name="alpha" min="0" max="5" step="0.05" value="1">
<p class="help">{say("alpha help")}</p>
<label for="variant">{say("variant")}</label><select id="variant" name="variant">{variants}</select>
<label for="weighting">{say("weighting")}</label>
<select id="weighting" name="weighting">{weightings}</select>
<button type="button" name="restore">{say("reset")}</button>"""
