/** The values of a stream that holds one JSON value per line. */
export async function* jsonLines<Value>(stream: ReadableStream<BufferSource>): AsyncGenerator<Value, void> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
  }
}
