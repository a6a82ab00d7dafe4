import { createContext } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { useKept } from "./kept";

/** For what is painted, and so cannot follow the style sheet by itself. */
export const Dark = createContext(false);

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** Whether the page is dark, and a switch. It follows the system until the switch is used. */
export function useTheme(): [boolean, () => void] {
  const [system, setSystem] = useState(systemDark.matches);
  const [chosen, choose] = useKept("theme", "");
  const dark = chosen ? chosen === "dark" : system;
  useEffect(() => {
    systemDark.onchange = (event) => setSystem(event.matches);
  }, []);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen;
  }, [chosen]);
  return [dark, () => choose(dark ? "light" : "dark")];
}
