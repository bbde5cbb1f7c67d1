// CodeMirror, showing one text of the store.
import {indentWithTab, isolateHistory} from "@codemirror/commands";
import {python} from "@codemirror/lang-python";
import {indentOnInput, indentUnit} from "@codemirror/language";
import {EditorView, keymap, lineNumbers} from "@codemirror/view";
import {minimalSetup} from "codemirror";
import {read, watch, write} from "./store.js";

const UNTIL_ANOTHER_KEY = 1e9;  // Milliseconds.

// Someone who is moving through the page with Tab should pass through a box, and not indent it.
let cameByTab = false;
addEventListener("keydown", event => cameByTab = event.key === "Tab", true);
addEventListener("pointerdown", () => cameByTab = false, true);

export function editor(key, original, label, onRun) {
  const stored = () => read(key) ?? original;
  const view = new EditorView({
    doc: stored(),
    extensions: [
      keymap.of([{key: "Mod-Enter", run: () => (onRun(), true)}, indentWithTab]),
      minimalSetup,
      lineNumbers(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({"aria-label": label}),
      EditorView.domEventObservers({
        focus: () => view.setTabFocusMode(cameByTab && UNTIL_ANOTHER_KEY),
        pointerdown: () => view.setTabFocusMode(false),
      }),
      EditorView.updateListener.of(({docChanged, state}) => {
        const text = state.doc.toString();
        if (docChanged && text !== stored()) write(key, text === original ? null : text);
      }),
    ],
  });
  watch(() => {
    if (view.state.doc.toString() === stored()) return;
    const changes = {from: 0, to: view.state.doc.length, insert: stored()};
    view.dispatch({changes, annotations: isolateHistory.of("full")});  // One step for Ctrl+Z.
  });
  return view;
}
