import type { FC } from "hono/jsx";
import { someOf } from "../../src/core/text.ts";
import type { Details, Family } from "../../src/trail/answers.ts";
import { nameOf, resumeText, stateText } from "../../src/trail/render.ts";
import { shortId } from "../../src/trail/text.ts";
import { amount, Copyable, Facts, Meta, Section, When } from "../parts.tsx";
import { Lineage } from "./lineage.tsx";
import { SessionBadge } from "./row.tsx";

export const SessionPage: FC<{ session: Details; family: Family; brief: string }> = ({ session, family, brief }) => {
  const { id, worktree, chain, pullRequest, tokens, files, account } = session;
  return (
    <>
      <p class="crumb">
        <a href="/sessions">Sessions</a>
      </p>
      <h1>
        {nameOf(session)} <SessionBadge session={session} />
      </h1>
      <Meta
        of={[
          id,
          <>
            active <When at={Date.parse(session.lastActivity)} />
          </>,
        ]}
      />
      <div class="split">
        <div>
          <Section title="Resume">
            <Copyable text={resumeText(session)} />
          </Section>
          <Section title="Lineage">
            <Lineage family={family} />
          </Section>
          <Section
            title="Handoff"
            aside={
              <span class="quiet">
                To move the work: <code>assay trail takeover {shortId(id)}</code>
              </span>
            }
          >
            <div class="copyable">
              <pre>{brief}</pre>
              <button type="button" data-copy>Copy</button>
            </div>
          </Section>
        </div>
        <Section title="Details">
          <div class="card">
            <Facts
              of={{
                "State": stateText(session),
                "Started": <When at={Date.parse(session.startedAt)} />,
                "Folder": worktree ?? session.cwd,
                "Branch": session.branch,
                "Chain": chain && <a href={`/chains/${chain.id}`}>{chain.title}</a>,
                "Pull request": pullRequest && (/^https?:\/\//.test(pullRequest.url ?? "")
                  ? <a href={pullRequest.url} rel="noreferrer">#{pullRequest.number}</a>
                  : `#${pullRequest.number}`),
                "Account": account.label ?? account.id,
                "Model": session.model,
                "Tokens": tokens.total > 0 && amount(tokens.total),
                "Subagents": session.subagents,
                "Changed": someOf(files.map((path) => path.replace(`${worktree}/`, "")), 20),
              }}
            />
          </div>
        </Section>
      </div>
    </>
  );
};
