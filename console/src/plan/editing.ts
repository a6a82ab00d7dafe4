// How the plan's editor behaves. Tab is left to the browser, so that the keyboard can always leave.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

import type { Access } from "../api";
import { completePlan } from "./completion";
import type { Mark } from "./marks";

export function editing(latest: () => { access?: Access; setPlan: (text: string) => void }): Extension {
  return [
    json(),
    lineNumbers(),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    placeholder("A plan is a JSON object. Type { and press Ctrl+Space."),
    autocompletion({ override: [(context) => completePlan(latest().access, context)], icons: false }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      ...closeBracketsKeymap,
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
      ...lintKeymap.filter(({ key }) => key === "F8"),
    ]),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) latest().setPlan(update.state.doc.toString());
    }),
  ];
}

/** The marks must have been found in the text as it now stands. */
export function showMarks(view: EditorView, marks: Mark[]): void {
  const diagnostics = marks.flatMap(({ issue: { message }, range }) =>
    range ? [{ ...range, message, severity: "error" as const }] : [],
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function goToMark(view: EditorView, { range, mended }: Mark, mend: boolean): void {
  if (!range) return;
  const insert = mend ? mended : undefined;
  view.dispatch({
    changes: insert === undefined ? [] : { ...range, insert },
    selection: { anchor: range.from, head: insert === undefined ? range.to : range.from + insert.length },
    scrollIntoView: true,
  });
  view.focus();
}
