// web/server.py makes /web/french.js from the catalogue: each text's French, and its plural if it has one.
declare const FRENCH: Record<string, string[]>;
export default FRENCH;
