// What one caller's agent sees.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Answer } from "../answers";
import type { Access, Resource, Risk, Trial } from "../api";
import { counted, tokens, toolBytes } from "../figures";
import { layOut } from "../json_text";
import { Card, Empty } from "../parts/card";
import { useFirstFew } from "../parts/first_few";
import { roveFocus } from "../parts/rove";
import { starterPlan } from "../plan/starter";
import { KnowledgeList, Session } from "./caller_facts";
import { ResourceDetail } from "./resource_detail";
import { ResourceMap } from "./resource_map";

const LONG_LIST = 10;

function ResourceList({
  access,
  chosen,
  choose,
}: {
  access: Access;
  chosen?: Resource;
  choose: (name: string) => void;
}) {
  const [sought, seek] = useState("");
  const matches = ({ name }: { name: string }) => name.toLowerCase().includes(sought.toLowerCase());
  const found = access.resources.filter(matches);
  const [first, more] = useFirstFew(found, 100);
  const listed = chosen && found.includes(chosen) && !first.includes(chosen) ? [...first, chosen] : first;
  const choices = useRef<HTMLDivElement>(null);
  // A choice on the map ends a search that would hide it.
  useLayoutEffect(() => {
    if (chosen && !matches(chosen)) seek("");
  }, [chosen?.name]);
  useLayoutEffect(() => {
    if (!sought) choices.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [chosen?.name, sought]);
  const [unreached, moreUnreached] = useFirstFew(
    access.unreached.filter((name) => matches({ name })),
    20,
  );
  const stop = listed.find((resource) => resource === chosen) ?? listed[0];
  return (
    <Card title="Resources" note={access.resources.length.toLocaleString("en")}>
      {access.resources.length + access.unreached.length > LONG_LIST && (
        <input
          type="search"
          class="finder"
          aria-label="Find a resource"
          placeholder="Find a resource"
          value={sought}
          onKeyDown={({ key }) => key === "Enter" && found[0] && choose(found[0].name)}
          onInput={(event) => seek(event.currentTarget.value)}
        />
      )}
      <div class="choices" ref={choices} onKeyDown={roveFocus("button[aria-current]", "Up", "Down")}>
        {listed.map((resource) => (
          <button
            key={resource.name}
            aria-current={resource === chosen}
            tabIndex={resource === stop ? 0 : -1}
            onClick={() => choose(resource.name)}
          >
            <span class={`dot ${resource.scopeKind}`} />
            <span>{resource.name}</span>
            <span class="quiet">{counted(resource.columns.length, "column")}</span>
          </button>
        ))}
        {more}
      </div>
      {unreached.length > 0 && (
        <p class="aside">
          Out of this caller's reach: <code>{unreached.join(", ")}</code> {moreUnreached}
        </p>
      )}
    </Card>
  );
}

function Tool({ tool }: { tool: Access["tools"][number] }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{tool.name}</code>
        <span class="quiet">{tokens(tool.bytes)}</span>
      </summary>
      {open && <pre>{`${tool.description}\n\n${layOut(tool.schema, 40)}`}</pre>}
    </details>
  );
}

function Tools({ access }: { access: Access }) {
  const [tools, more] = useFirstFew(access.tools, 30);
  return (
    <Card title="Tools" note={access.tools.length.toLocaleString("en")}>
      <p class="figure">
        <strong>{tokens(toolBytes(access))}</strong>
        <span class="quiet">{counted(toolBytes(access), "byte")} of definitions, sent with every turn</span>
      </p>
      {tools.map((tool) => (
        <Tool key={tool.name} tool={tool} />
      ))}
      {more}
    </Card>
  );
}

interface Props {
  access: Answer<Access>;
  caller: string;
  risks: Risk[];
  openInEditor: (trial: Trial) => void;
}

export function AccessTab({ access: { value: access, error, fresh }, caller, risks, openInEditor }: Props) {
  const [name, choose] = useState("");
  if (!access) return error ? <Empty bad>{error}</Empty> : null;
  const chosen = access.resources.find((resource) => resource.name === name) ?? access.resources[0];
  return (
    <div class="access" aria-busy={!fresh}>
      <div class="stack">
        <ResourceList access={access} chosen={chosen} choose={choose} />
        <Tools access={access} />
        <Session session={access.session} />
      </div>
      {chosen ? (
        <div class="stack">
          <ResourceMap resources={access.resources} chosen={chosen} choose={choose} />
          <ResourceDetail
            resource={chosen}
            caller={caller}
            risks={risks}
            startPlan={() => openInEditor({ caller, plan: starterPlan(chosen) })}
          />
          <KnowledgeList knowledge={access.knowledge} tryPlan={(plan) => openInEditor({ caller, plan })} />
        </div>
      ) : (
        <Card title="Map">
          <Empty>This caller sees no resource.</Empty>
        </Card>
      )}
    </div>
  );
}
