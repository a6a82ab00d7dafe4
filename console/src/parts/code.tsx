// CodeMirror in the page's colours, for reading and for writing.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";

const look = [
  EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? ""),
  EditorView.lineWrapping,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--code-key)" },
      { tag: tags.string, color: "var(--code-text)" },
      { tag: [tags.number, tags.bool, tags.null, tags.special(tags.name)], color: "var(--code-number)" },
      { tag: [tags.keyword, tags.typeName], color: "var(--code-key)" },
      { tag: [tags.punctuation, tags.comment], color: "var(--quiet)" },
    ]),
  ),
];

/** An editor that holds `text`, and the element to put it in. The extensions are read once. */
export function useCodeMirror(text: string, label: string, extensions: () => Extension) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const named = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const made = new EditorView({
      doc: text,
      parent: host.current ?? undefined,
      extensions: [look, named, extensions()],
    });
    view.current = made;
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text) view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);
  return { host, view };
}

/** Text to read and select. */
export function Code({ text, label, language = [] }: { text: string; label: string; language?: Extension }) {
  const { host } = useCodeMirror(text, label, () => [language, EditorState.readOnly.of(true)]);
  return <div class="code read-only" ref={host} />;
}
