// Runs the scenario that its argument names, one step at a time, for benchmarks/node_driver.py.
//
// Each line of input is [step, arguments], and is answered with a line that holds the result.
// Between steps, Python reads how much CPU the server has used.

const { createInterface } = require("node:readline");

async function main() {
  const scenario = require(`./scenarios/${process.argv[2]}`);
  for await (const line of createInterface({ input: process.stdin })) {
    const [step, parameters] = JSON.parse(line);
    console.log(JSON.stringify((await scenario[step](parameters)) ?? null));
  }
  process.exit();
}

main();
