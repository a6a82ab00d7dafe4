// Follows the console's state: whether it answers, lets this browser in, and has a new policy.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Edition, useAnswer } from "./answers";
import { ask, LockedOut, type Status } from "./api";
import { Dark } from "./parts/dark";
import { useTheme } from "./theme";
import { Workspace } from "./workspace";

const POLL_MS = 300;

function useStatus(): { status?: Status; lost?: Error } {
  const [state, setState] = useState<{ status?: Status; lost?: Error }>({});
  useEffect(() => {
    let timer = 0;
    let last = "";
    const poll = async () => {
      try {
        const status = await ask("status", {});
        if (last !== JSON.stringify(status)) setState({ status });
        last = JSON.stringify(status);
      } catch (error) {
        last = "";
        setState(({ status }) => ({ status, lost: error as Error }));
        if (error instanceof LockedOut) return;
      }
      timer = window.setTimeout(() => void poll(), last ? POLL_MS : 5 * POLL_MS);
    };
    void poll();
    return () => clearTimeout(timer);
  }, []);
  return state;
}

function Notice({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="notice">
      <img src="/icon.svg" alt="" width="48" height="48" />
      <h1>{title}</h1>
      <p>{children}</p>
    </main>
  );
}

function Loaded(props: { status: Status; connected: boolean; switchTheme: () => void }) {
  const { value } = useAnswer("overview", {});
  return value ? <Workspace overview={value} {...props} /> : null;
}

export function App() {
  const { status, lost } = useStatus();
  const [dark, switchTheme] = useTheme();
  if (lost instanceof LockedOut) {
    return (
      <Notice title="This browser has not been let in">
        Open the link that <code>querygate console</code> printed. It works once, so if it has been used, start the
        console again for a new one.
      </Notice>
    );
  }
  if (!status) {
    return lost ? (
      <Notice title="The console does not answer">
        Start it again with <code>querygate console</code>, and open the new link.
      </Notice>
    ) : null;
  }
  return (
    <Dark.Provider value={dark}>
      <Edition.Provider value={status.edition}>
        <Loaded status={status} connected={!lost} switchTheme={switchTheme} />
      </Edition.Provider>
    </Dark.Provider>
  );
}
