/** `count` small source files, fifty to a folder, for `sandbox({ files })`. */
export function manyFiles(count: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [
    `src/part${Math.floor(index / 50)}/module${index}.js`,
    `export function step${index}(value) {\n  return value + ${index};\n}\n`.repeat(10),
  ]));
}
