import { type Choice, type Request, TOO_MANY_VIEWERS, type Update } from "../src/inspector/messages.ts";
import { byId } from "./dom.ts";

const RETRY_MS = 2_000;

export interface Listener {
  opened(): void;
  /** The hub sends no more until this has finished. */
  update(update: Update): Promise<void>;
  lost(): void;
}

function showState(state: string, text: string): void {
  const status = byId("connection");
  status.dataset.state = state;
  status.textContent = text;
  document.body.classList.toggle("disconnected", state === "exited");
}

/** Connects, again whenever the line drops, and returns the function that tells the hub what the page shows. */
export function connect(listener: Listener): (choice: Choice) => void {
  let socket: WebSocket;
  const send = (request: Request): void => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
  const open = (): void => {
    socket = new WebSocket(`ws://${location.host}/${location.search}`);
    socket.onopen = () => {
      showState("running", "Connected");
      listener.opened();
    };
    socket.onmessage = ({ data }) => listener.update(JSON.parse(data)).finally(() => send({ type: "shown" }));
    socket.onclose = ({ code }) => {
      if (code === TOO_MANY_VIEWERS) return showState("exited", "Too many pages are open. Close one and reload.");
      listener.lost();
      showState("exited", "The hub is gone");
      setTimeout(open, RETRY_MS);
    };
  };
  open();
  return (choice) => send({ type: "choose", ...choice });
}
