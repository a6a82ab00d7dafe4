import { render } from "preact";

import { enter } from "./api";
import { App } from "./app";

/** Takes the token out of the address, so that it is not bookmarked or shared. */
async function spendToken(): Promise<void> {
  const token = location.hash.slice(1);
  history.replaceState(null, "", "/");
  if (token) await enter(token);
}

// A new console's link, pasted into this tab, changes only the fragment.
addEventListener("hashchange", () => void spendToken().finally(() => location.reload()));
void spendToken().finally(() => render(<App />, document.body));
