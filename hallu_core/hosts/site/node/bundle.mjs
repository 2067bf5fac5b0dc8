// Bundles the site's scripts and style sheets with esbuild.
// Job: {site: folder, entries: [paths in it], modules: [node_modules folders]}.
// Result: {outputs: {entry: text}, packages: [the folder of each npm package that went in]}.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";

import { PATCHES, applyPatch } from "./patches.mjs";

const runtime = process.argv[2];
const esbuild = createRequire(join(runtime, "index.js"))("esbuild");
const unused = new Set(PATCHES);

const plugin = {
  name: "hallu",
  setup(build) {
    // Parsers that PyScript would load on demand, for kinds of configuration that the page does not use.
    build.onResolve({ filter: /(3rd-party\/(toml|zip)|pyodide_graph|plugins\/donkey)\.js$/ }, unbundled);
    build.onResolve({ filter: /3rd-party\/codemirror\w*(-python)?\.js$|^node:|^ws$/ }, unbundled);
    build.onLoad({ filter: /node_modules.*\.m?js$/ }, async ({ path }) => {
      const patch = PATCHES.find(({ file }) => path.replaceAll("\\", "/").endsWith(`/node_modules/${file}`));
      if (!patch) return undefined;
      unused.delete(patch);
      return { contents: applyPatch(patch, await readFile(path, "utf8")) };
    });
  },
};

// The usual search goes up from the site's folder, where it might find another version of a package.
function pinned(modules) {
  async function find(build, { path, importer, kind }) {
    if (!importer || /[\\/]node_modules[\\/]/.test(importer)) return undefined;
    const name = path.match(/^(@[^/]+\/)?[^/]+/)[0];
    const home = modules.find((folder) => existsSync(join(folder, name))) ?? runtime;
    return build.resolve(path, { kind, resolveDir: home });
  }
  return { name: "pinned", setup: (build) => build.onResolve({ filter: /^[@a-z][^./:]*(\/|$)/ }, (it) => find(build, it)) };
}

function unbundled({ path }) {
  return { path, external: true };
}

async function bundle(entry, { site, modules }) {
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: [resolve(site, entry)],
    absWorkingDir: site,
    // These packages do not export their sources, which are what the patches apply to.
    alias: {
      "@pyscript/core": join(runtime, "@pyscript/core/src/core.js"),
      "polyscript/worker": join(runtime, "polyscript/esm/worker/_template.js"),
      "pyodide/lock": join(runtime, "pyodide/pyodide-lock.json"),
    },
    loader: { ".svg": "dataurl", ".png": "dataurl" },
    plugins: [plugin, pinned(modules)],
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  const inputs = Object.keys(metafile.inputs).map((input) => resolve(site, input).replaceAll("\\", "/"));
  const packages = inputs.flatMap((input) => input.match(/^.*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return { entry, text: outputFiles[0].text, packages };
}

try {
  const job = await json(process.stdin);
  const bundles = await Promise.all(job.entries.map((entry) => bundle(entry, job)));
  for (const { file } of unused) throw new Error(`${file} is no longer bundled: revise its patch.`);
  const outputs = Object.fromEntries(bundles.map(({ entry, text }) => [entry, text]));
  const packages = [...new Set(bundles.flatMap(({ packages }) => packages))];
  console.log(JSON.stringify({ outputs, packages }));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
