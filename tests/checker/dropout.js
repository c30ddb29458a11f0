// Prints as console.log does: typed arrays over several lines, and masks as true and false.
let x, p, seed;

function uniforms(n) {
  let state = seed >>> 0;
  return Float64Array.from({ length: n }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  });
}

const mask = () => Array.from(uniforms(x.length), (u) => u >= p);

for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const [name, ...words] = line.split(" ");
  const numbers = words.map(Number);
  if (name === "INPUT") x = numbers;
  if (name === "P") [p] = numbers;
  if (name === "SEED") [seed] = numbers;
  if (name === "RAND") console.log(uniforms(numbers[0]));
  if (name === "MASK") console.log(mask());
  if (name === "TRAIN") console.log(mask().map((kept, i) => (kept ? x[i] / (1 - p) : 0)));
  if (name === "EVAL") console.log(x);
}
