/**
 * Makes every loop of a script call `checkTime()` now and then, which may throw to stop it.
 *
 * plotly.js needs a document, so it cannot run in a worker, and Firefox runs a frame on its page's
 * thread. Nothing outside could end a drawing that never finishes.
 */
const { parse } = require('acorn');

const LOOPS = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;
const CHECK = '--$turns<0&&$check();';
const PRELUDE = 'let $turns=0;const $check=()=>{checkTime();$turns=200};';

function findLoops(node, loops) {
  if (LOOPS.test(node.type)) {
    loops.push(node);
  }
  for (const child of Object.values(node).flat()) {
    if (child?.type) {
      findLoops(child, loops);
    }
  }
  return loops;
}

module.exports = source => {
  const insertions = findLoops(parse(source, { ecmaVersion: 'latest' }), [])
    .flatMap(({ body }) => [
      [body.start, `{${CHECK}`],
      [body.end, '}']
    ])
    .sort(([one], [other]) => one - other);
  const pieces = insertions.map(
    ([at, text], index) => source.slice(insertions[index - 1]?.[0] ?? 0, at) + text
  );
  return `{${PRELUDE}\n${pieces.join('')}${source.slice(insertions.at(-1)[0])}\n}`;
};
