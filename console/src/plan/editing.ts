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

/** The editor steps over only the closers that it put in itself, and a completion or a pasted plan brings others. */
const stepOverClosers = EditorView.inputHandler.of((view, from, to, typed) => {
  if (from !== to || !/^["\]}]$/.test(typed) || view.state.sliceDoc(from, from + 1) !== typed) return false;
  const outsideStrings = (text: string) => text.replace(/"(?:[^"\\\n]|\\.)*"/g, "");
  const before = view.state.sliceDoc(0, from);
  const whole = outsideStrings(view.state.doc.toString());
  const count = (marks: RegExp) => whole.match(marks)?.length ?? 0;
  const isBalanced = !whole.includes('"') && count(/[[{]/g) === count(/[\]}]/g);
  const inString = outsideStrings(before).includes('"');
  if (!isBalanced || inString !== (typed === '"') || before.endsWith("\\")) return false;
  view.dispatch({ selection: { anchor: from + 1 } });
  return true;
});

export function editing(latest: () => { access?: Access; setPlan: (text: string) => void }): Extension {
  return [
    json(),
    lineNumbers(),
    history(),
    indentOnInput(),
    bracketMatching(),
    stepOverClosers,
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
