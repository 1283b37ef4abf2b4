// Watching the game, and finding it again whenever the connection drops.
//
// Some iPhones never open a WebSocket to a board at home. So whenever the socket has nothing to
// say, the page asks for the state instead.

import { ask } from "./api.js";

const RETRY_MS = 1000;
// The board repeats itself every 5 s. One that has lost power or Wi-Fi just goes silent.
const SILENCE_MS = 12_000;
const ASKING_MS = 70;
const TOO_MANY_REQUESTS = 429;

/**
 * @template State
 * @param {(state: State | null) => void} onState Gets each new state, and null when the server is gone.
 * @param {() => void} onReconnect
 */
export function watch(onState, onReconnect, query = "") {
  let [isSocketLive, wasGone] = [false, false];

  /** @param {State | null} state */
  function deliver(state) {
    if (state && wasGone) onReconnect();
    wasGone = state === null;
    onState(state);
  }

  function listen() {
    const address = new URL(`api/watch${query}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    let silence = setTimeout(giveUp, SILENCE_MS);

    function giveUp() {
      clearTimeout(silence);
      socket.onmessage = socket.onclose = null;
      socket.close();
      setTimeout(listen, RETRY_MS);
      if (isSocketLive) deliver(null);
      isSocketLive = false;
    }

    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
      isSocketLive = true;
      deliver(JSON.parse(data));
    };
  }

  async function askInstead() {
    /** @type {{status: number, body?: State} | null} */
    const answer = isSocketLive ? null : await ask(`state${query}`, "json", SILENCE_MS);
    if (answer && !isSocketLive && answer.status !== TOO_MANY_REQUESTS) deliver(answer.body ?? null);
    setTimeout(askInstead, answer?.body ? ASKING_MS : RETRY_MS);
  }

  listen();
  setTimeout(askInstead, RETRY_MS);
}
