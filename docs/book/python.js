// Call runner.py, one call at a time. Python is loaded by the first call, and again after a stop.
import {element, say} from "./words.js";

let worker, waiting, sign, reason, queue = Promise.resolve(), stops = 0;

function start() {
  const bar = element("progress", {value: 0.05});
  sign = element("div", {className: "loading", role: "status"}, say("loading"), bar);
  document.body.append(sign);
  worker = new Worker(new URL("worker.js", import.meta.url), {type: "module"});
  worker.onerror = () => stop(say("broken"));
  worker.onmessage = ({data}) => {
    if (data.progress === 1) sign.remove();
    else if (data.progress) bar.value = data.progress;
    else if (data.broken) stop(`${say("broken")} (${data.broken})`);
    else if (data.crashed) stop(`${say("crashed")} ${data.crashed}`);
    else waiting.resolve(data.result);
  };
}

export function stop(why = say("stopped")) {
  worker?.terminate();
  sign?.remove();
  worker = undefined;
  reason = new Error(why);
  stops += 1;
  waiting?.reject(reason);
}

export function python(name, ...given) {
  const before = stops;
  const result = queue.then(() => new Promise((resolve, reject) => {
    if (stops !== before) return reject(reason);  // It was waiting its turn.
    waiting = {resolve, reject};
    try {
      if (!worker) start();
      worker.postMessage([name, given]);
    } catch {
      stop(say("broken"));
    }
  }));
  queue = result.catch(() => {});
  return result;
}
