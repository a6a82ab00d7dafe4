import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { useKept } from "./kept";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** Whether the page is dark, and a switch. It follows the system until the switch is used. */
export function useTheme(): [boolean, () => void] {
  const [system, setSystem] = useState(systemDark.matches);
  const [chosen, choose] = useKept("theme", "");
  const isDark = (bySystem: boolean) => (chosen ? chosen === "dark" : bySystem);
  useEffect(() => {
    systemDark.onchange = (event) => setSystem(event.matches);
  }, []);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen;
  }, [chosen]);
  // The style sheet follows the system at once, and the event comes later, so the switch asks the system itself.
  return [isDark(system), () => choose(isDark(systemDark.matches) ? "light" : "dark")];
}
