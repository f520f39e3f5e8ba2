import type { FC } from "hono/jsx";
import { count } from "../../src/core/text.ts";
import type { DiffPage } from "../../src/daemon/page/chains/diff.ts";
import { amount, Empty, Pager, Section } from "../parts.tsx";

const Counts: FC<{ added: number; removed: number }> = ({ added, removed }) => (
  <span>
    <span class="word good">+{amount(added)}</span> <span class="word bad">−{amount(removed)}</span>
  </span>
);

export const Diff: FC<DiffPage & { title: string }> = ({ title, lines, files, page, pages }) => {
  const total = (kind: "added" | "removed") => files.values().reduce((sum, counts) => sum + counts[kind], 0);
  return (
    <Section
      title={title}
      aside={
        <span class="quiet">
          {pages > 1 && `Page ${page} of ${pages}. `}
          {count(files.size, "file")}, <Counts added={total("added")} removed={total("removed")} />
        </span>
      }
    >
      {files.size === 0 && <Empty title="Nothing has changed yet" text="Edits appear here, committed or not." />}
      <div class="stack">
        {[...Map.groupBy(lines, ({ path }) => path)].map(([path, ofFile]) => (
          <figure class="source">
            <figcaption>
              <code>{path}</code>
              <Counts {...files.get(path)!} />
            </figcaption>
            <div class="code diff">
              {ofFile.map(({ kind, number, text }) => {
                const Tag = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
                return (
                  <div class={kind} data-line={number}>
                    <Tag>{text}</Tag>
                  </div>
                );
              })}
            </div>
          </figure>
        ))}
      </div>
      <Pager page={page} hasMore={page < pages} />
    </Section>
  );
};
