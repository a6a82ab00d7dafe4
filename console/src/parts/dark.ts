import { createContext } from "preact";

/** For what is painted, and so cannot follow the style sheet by itself. */
export const Dark = createContext(false);
