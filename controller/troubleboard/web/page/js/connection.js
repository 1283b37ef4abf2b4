// Watching the game, and finding it again whenever the connection drops.

/** @import { State } from "./state.js" */

const RETRY_MS = 1000;
// The board repeats itself every 5 s. One that has lost power or Wi-Fi just goes silent.
const SILENCE_MS = 12_000;

/**
 * @param {(state: State | null) => void} onState Gets each new state, and null when the server is gone.
 * @param {() => void} onReconnect
 */
export function watch(onState, onReconnect) {
  const connect = (/** @type {boolean} */ again) => {
    const address = new URL("api/watch", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    let silence = setTimeout(giveUp, SILENCE_MS);

    function giveUp() {
      clearTimeout(silence);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      setTimeout(connect, RETRY_MS, true);
      onState(null);
    }

    if (again) socket.onopen = onReconnect;
    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
      onState(JSON.parse(data));
    };
  };
  connect(false);
}
