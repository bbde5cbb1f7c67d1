// All that the reader has typed lives here, and nowhere else. The page only shows it.
const unstored = new Map();  // What the browser refused to keep.
const watchers = [];

export function read(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return localStorage.getItem(`naivebow ${key}`);
  } catch {
    return null;
  }
}

// Writing null forgets the key.
export function write(key, text) {
  try {
    if (text === null) localStorage.removeItem(`naivebow ${key}`);
    else localStorage.setItem(`naivebow ${key}`, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
  notify();
}

export const hasUnstored = () => [...unstored.values()].some(text => text !== null);

// Call it now, and whenever anything may have changed.
export function watch(watcher) {
  watchers.push(watcher);
  watcher();
}

function notify() {
  for (const watcher of watchers) watcher();
}

addEventListener("storage", notify);  // From another tab.
addEventListener("pageshow", notify);  // After Back, the browser may show the page as it was left.
addEventListener("beforeunload", event => {
  if (hasUnstored()) event.preventDefault();  // The browser then asks.
});
