// Runs portable.py in Pyodide, with the checkout mounted as /project.
const path = require("node:path");
const { loadPyodide } = require("pyodide");

async function main() {
  const pyodide = await loadPyodide();
  pyodide.FS.mkdir("/project");
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: path.dirname(__dirname) }, "/project");
  pyodide.runPython("import runpy; runpy.run_path('/project/.ci/portable.py')");
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
