/**
 * Turns a library's ready-made script into a module that exports its text, comments included.
 *
 * The builder's licence report cannot see what such a script bundles, so the licences of the
 * library and of all that it depends on are written to `licenses/` beside it.
 */
const fs = require('node:fs');
const path = require('node:path');

const MODULES = path.join(__dirname, '../node_modules');

function withDependencies(name, found = new Map()) {
  const folder = path.join(MODULES, name);
  if (!found.has(name)) {
    const manifest = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const files = fs.readdirSync(folder).filter(file => /^licen[cs]e/i.test(file));
    const texts = files.map(file => fs.readFileSync(path.join(folder, file), 'utf8'));
    found.set(name, [`${name} ${manifest.version} (${manifest.license})`, ...texts].join('\n\n'));
    Object.keys(manifest.dependencies ?? {}).forEach(other => withDependencies(other, found));
  }
  return found;
}

module.exports = function (source) {
  const [name] = path.relative(MODULES, this.resourcePath).split(path.sep);
  this.emitFile(`licenses/${name}.txt`, [...withDependencies(name).values()].join('\n\n\n'));
  return `export default ${JSON.stringify(source)};`;
};
