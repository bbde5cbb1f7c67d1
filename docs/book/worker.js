// Python runs here, off the page's own thread, so that an endless loop cannot freeze the page.
const here = name => new URL(name, import.meta.url).href;

// The browser's own function refuses the file if the server gives it the wrong content type.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch(error => {
    postMessage({broken: String(error)});  // Pyodide would only wait.
    throw error;
  });

async function start() {
  const {loadPyodide} = await import(here("pyodide/pyodide.js"));
  const files = ["pyodide/pyodide.asm.wasm", "pyodide/python_stdlib.zip", "naivebow.zip"];
  let done = 0;
  // Fetching them here shows progress, and Pyodide itself would wait for ever for a missing one.
  const [, , code] = await Promise.all(files.map(async name => {
    const response = await fetch(here(name));
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const content = await response.arrayBuffer();
    postMessage({progress: ++done / (files.length + 1)});
    return content;
  }));
  const pyodide = await loadPyodide({indexURL: here("pyodide/")});
  pyodide.unpackArchive(code, "zip");
  return pyodide.runPython("import runner; runner.respond");
}

const ready = start();
ready.then(() => postMessage({progress: 1}), error => postMessage({broken: String(error)}));

onmessage = async ({data}) => {
  const call = await ready.catch(() => {});  // The page has been told of that.
  if (!call) return;
  try {
    postMessage({result: JSON.parse(call(JSON.stringify(data)))});
  } catch (error) {
    postMessage({crashed: String(error)});
  }
};
