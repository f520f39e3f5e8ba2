/** The values of a stream that holds one JSON value per line. */
export async function* jsonLines<Value>(stream: ReadableStream<BufferSource>): AsyncGenerator<Value, void> {
  let partial = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
  }
}
