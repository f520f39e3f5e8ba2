import type { FC } from "hono/jsx";
import { someOf } from "../../src/core/text.ts";
import type { CheckItem, Version } from "../../src/tracker/board.ts";
import { Badge, Buttons, Facts, localTime, Meta, Prose, Section } from "../parts.tsx";
import type { BoardLinks } from "./parts.tsx";

const dayOf = (at: string): string => localTime(Date.parse(at)).slice(0, 10);

/** `named` is for a list of several things' versions. Otherwise the first is the latest. */
export const VersionRows: FC<{ versions: Version[]; links: BoardLinks; named?: boolean }> = (
  { versions, links, named },
) => (
  <ul class={named ? "rows waiting" : "rows"}>
    {versions.map(({ subject, number, commit, at, goal, changed, accepted }, index) => {
      const href = links.decide?.(accepted ? "revoke" : "accept", subject, commit), name = `Version ${number}`;
      return (
        <li>
          <div class="body">
            <p>
              {named ? <a class="title" href={links.subject(subject)}>{goal.title}</a> : <strong>{name}</strong>}{" "}
              {accepted && <Badge tone="good">accepted by {accepted.by}</Badge>}
            </p>
            <Meta
              of={[
                named ? name : links.decide && goal.title,
                <code>{commit.slice(0, 8)}</code>,
                dayOf(at),
                someOf(changed, 3),
              ]}
            />
          </div>
          {href && (
            <Buttons
              links={[{ label: accepted ? "Revoke" : "Accept", href }]}
              about={named ? goal.title : name}
              urgent={!accepted && (named || index === 0)}
            />
          )}
        </li>
      );
    })}
  </ul>
);

/** What a version is held to. `criteria` are its feature's. */
export const Terms: FC<{ version?: Version; criteria?: string[]; proof?: CheckItem }> = (
  { version, criteria = [], proof },
) => {
  const all = [...new Set([...criteria, ...version?.goal.criteria ?? []])];
  return (
    <div class="card">
      <Facts
        of={{
          Goal: version?.goal.title,
          Criteria: all.length > 0 && (
            <ul class="bullets">
              {all.map((text) => (
                <li>
                  <Prose text={text} />
                </li>
              ))}
            </ul>
          ),
          Changed: someOf(version?.changed ?? [], 20),
          Proof: proof && `${proof.met ? "As it is now, it is" : "Missing:"} ${proof.detail}`,
        }}
      />
    </div>
  );
};

/** Work that was agreed without a feature. */
export const GoalPage: FC<{ versions: Version[]; links: BoardLinks }> = ({ versions, links }) => (
  <>
    <p class="crumb">
      <a href={links.board}>Features</a>
    </p>
    <h1>{versions.at(-1)!.goal.title}</h1>
    <div class="split">
      <Section title="Versions" count={versions.length}>
        <VersionRows versions={versions.toReversed()} links={links} />
      </Section>
      <Section title="What was agreed">
        <Terms version={versions.at(-1)} />
      </Section>
    </div>
  </>
);
