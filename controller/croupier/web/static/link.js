// The page's socket (web/peers.py is its other end), and the cover that hides a page whose facts may be old.

import { el, put } from "./dom.js";
import { _, onLanguage, t } from "./language.js";

const SILENCE_MS = 2000;
const RETRY_MS = 400;
const MAX_ASKED = 32;

const callTechnician = () => t("If this lasts, call a technician.");
const playOn = () => t("Play can go on by the wired keys, if the table has them.");

const CAUSES = {
  connecting: () => [t("Connecting"), ""],
  gateway: () => [t("No link to this page’s server"), callTechnician()],
  broker: () => [t("No link to the broker"), callTechnician()],
  account: () => [t("The broker refuses this display"), t("Have a technician check its username and password.")],
  table: () => [t("The table is not answering"), t("Draw no card. If this lasts, call a technician.")],
  format: () => [t("This display cannot read the table"), t("Have a technician install the same release on both.")],
  twin: () => [t("Two tables have this id"), t("Have a technician give each table its own id.")],
};

// With these, nothing says that the table itself has stopped.
const SCREEN_ONLY = ["gateway", "broker", "account", "format", "twin"];

const unanswered = () => ({
  ok: false,
  code: "no_link",
  text: _("The link was lost before an answer came. Check the display before you try again."),
});

/**
 * const link = new Link("/ws/pit", (message) => ...);  await link.ask({type: "command", ...})
 *
 * The page is covered, and everything in it is inert, until the server sends {type: "link", lost: null}. It is
 * covered again when the socket goes quiet, or when `lost` is a key of CAUSES. `onMessage` gets link messages too.
 * With `advice: false` the cover leaves out what is meant for staff, and `dealing: true` adds what is for a dealer.
 */
export class Link {
  lost = "connecting";
  #socket = null;
  #timer = 0;
  #asks = 0;
  #asked = new Map();
  #cover = el("div", { id: "cover", role: "alert" });

  constructor(path, onMessage, { advice = true, dealing = false } = {}) {
    Object.assign(this, { path, onMessage, advice, dealing });
    document.body.append(this.#cover);
    onLanguage(() => this.#show(this.lost));
    this.#show(this.lost);
    this.#open();
  }

  /** Always resolves: to the server's answer, or to {ok: false, code: "no_link", text}. Nothing is sent late. */
  ask(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN || this.#asked.size >= MAX_ASKED) {
      return Promise.resolve(unanswered());
    }
    this.#socket.send(JSON.stringify({ ...message, ask: ++this.#asks }));
    return new Promise((resolve) => this.#asked.set(this.#asks, resolve));
  }

  #open() {
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#lose();
    this.#expect(2 * SILENCE_MS);
  }

  #expect(withinMs) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), withinMs);
  }

  #receive(message) {
    this.#expect(SILENCE_MS);
    if (message.type === "answer") {
      this.#asked.get(message.ask)?.(message.answer);
      this.#asked.delete(message.ask);
    } else if (message.type !== "beat") {
      if (message.type === "link") this.#show(message.lost);
      this.onMessage(message);
    }
  }

  #lose() {
    clearTimeout(this.#timer);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const resolve of this.#asked.values()) resolve(unanswered());
    this.#asked.clear();
    this.#show("gateway");
    this.onMessage({ type: "link", lost: "gateway" });
    setTimeout(() => this.#open(), RETRY_MS);
  }

  #show(lost) {
    this.lost = lost;
    this.#cover.hidden = !lost;
    this.#cover.dataset.lost = lost ?? "";
    for (const part of document.body.children) part.inert = Boolean(lost) && part !== this.#cover;
    if (!lost) return;
    const [cause, advice] = (CAUSES[lost] ?? CAUSES.gateway)();
    put(
      this.#cover,
      el("div", { class: "sign", "aria-hidden": "true" }, lost === "connecting" ? "…" : "!"),
      el("h1", {}, cause),
      this.dealing && SCREEN_ONLY.includes(lost) && el("p", {}, playOn()),
      this.advice && el("p", {}, advice),
      el("p", { class: "quiet" }, t("This screen comes back by itself.")),
    );
  }
}
