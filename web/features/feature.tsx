import type { Child, FC } from "hono/jsx";
import { someOf } from "../../src/core/text.ts";
import type { Board, FeatureState } from "../../src/tracker/board.ts";
import { releaseChecklist } from "../../src/tracker/checklist.ts";
import { OWASP, OWASP_IDS } from "../../src/tracker/vocabulary.ts";
import { Badge, Buttons, Empty, Facts, Mark, Meta, Prose, Section } from "../parts.tsx";
import { ReviewBadge } from "./overviews.tsx";
import { type BoardLinks, Checks, FeatureLink, HealthBadge, STATUS_TONES } from "./parts.tsx";
import { VersionRows } from "./versions.tsx";

const SHOWN_ITEMS = 50;

interface Props {
  board: Board;
  feature: FeatureState;
  links: BoardLinks;
}

const bullets = (items: Child[]): Child =>
  items.length > 0 && <ul class="bullets">{items.map((item) => <li>{item}</li>)}</ul>;

const SecurityProfile: FC<{ feature: FeatureState }> = ({ feature }) => {
  const { security, securityReview: review } = feature, answers = { ...security.owasp, ...review?.owasp };
  const threats = [...security.threats, ...review?.threats ?? []];
  return (
    <Section title="Security" aside={<ReviewBadge feature={feature} />}>
      <div class="card">
        <Facts
          of={{
            Class: security.classification ?? "not classed",
            Data: security.data.join(", "),
            Review: review && `${review.verdict} by ${review.by} on ${review.at.slice(0, 10)}`,
            Findings: bullets(review?.findings ?? []),
            Threats: bullets(threats.map(({ stride, threat, mitigation = "No mitigation." }) => (
              <>
                <strong>{stride.replaceAll("-", " ")}:</strong> {threat} <p class="quiet">{mitigation}</p>
              </>
            ))),
            OWASP: bullets(OWASP_IDS.filter((id) => answers[id]).map((id) => `${OWASP[id]}: ${answers[id]}`)),
          }}
        />
      </div>
    </Section>
  );
};

const Versions: FC<Props> = ({ feature: { key, versions, accepted, commit, status }, links }) => {
  const isUncaptured = !accepted && status !== "planned" && versions.slice(-1).every((version) => version.accepted);
  const href = isUncaptured && commit && links.decide?.("accept", key, commit);
  return (
    <Section title="Versions" count={versions.length}>
      {versions.length > 0
        ? <VersionRows versions={versions.toReversed().slice(0, SHOWN_ITEMS)} links={links} />
        : (
          <Empty
            title="No version yet"
            text="Each clean commit that is made for this feature becomes one, for a person to accept."
          />
        )}
      {href && <Buttons links={[{ label: "Accept it as it is now", href }]} urgent />}
    </Section>
  );
};

export const FeaturePage: FC<Props & { children?: Child }> = ({ board, feature, links, children }) => {
  const { key, title, description, status, allCriteria, files, testCounts, parent, chain } = feature;
  const { ready, items } = releaseChecklist(board, feature),
    link = (of: string) => <FeatureLink board={board} links={links} of={of} />;
  const journeys = board.journeys.filter(({ steps }) => steps.some((step) => step.feature === key));
  return (
    <>
      <p class="crumb">
        <a href={links.board}>Features</a>
      </p>
      <h1>
        {title} <Badge tone={STATUS_TONES[status]}>{status}</Badge>
      </h1>
      <Meta
        of={[
          key,
          feature.component,
          feature.tier,
          `${feature.priority} priority`,
          feature.releasedIn,
          chain && links.chain && <a href={links.chain(chain)}>open chain</a>,
        ]}
      />
      {description && (
        <p class="description lines">
          <Prose text={description} />
        </p>
      )}
      <div class="split">
        <div>
          <Versions board={board} feature={feature} links={links} />
          {allCriteria.length > 0 && (
            <Section title="Criteria">
              <ul class="rows">
                {allCriteria.map(({ text, proven }) => (
                  <li>
                    <Mark tone={proven ? "good" : "plain"} />
                    <div class="body">
                      <p>
                        <Prose text={text} />
                      </p>
                    </div>
                    <span class={`word ${proven ? "good" : "plain"}`}>{proven ? "Has been proven" : "Not proven"}</span>
                  </li>
                ))}
              </ul>
            </Section>
          )}
          <Section
            title="Release readiness"
            aside={<Badge tone={ready ? "good" : "warn"}>{ready ? "Ready" : "Not ready"}</Badge>}
          >
            <Checks
              board={board}
              links={links}
              items={items.toSorted((a, b) => +a.met - +b.met).slice(0, SHOWN_ITEMS)}
              own={key}
            />
          </Section>
          {children}
        </div>
        <div>
          <Section title="Details" aside={<HealthBadge health={feature.health} />}>
            <div class="card">
              <Facts
                of={{
                  "Part of": parent && link(parent.toLowerCase()),
                  "Parts": bullets(feature.children.map(link)),
                  "Journeys": journeys.map((journey) => journey.title).join(", "),
                  "Revisions": bullets(
                    feature.revisions.map(({ summary, breaking }) => `${summary}${breaking ? " (breaking)" : ""}`),
                  ),
                  "Last suite": testCounts && `${testCounts.passed} passed, ${testCounts.failed} failed`,
                  "Sources": someOf(files.sources, 10),
                  "Tests": someOf(files.tests, 10),
                  "Docs": someOf(files.docs, 10),
                  "Defined in": feature.file,
                }}
              />
            </div>
          </Section>
          <SecurityProfile feature={feature} />
        </div>
      </div>
    </>
  );
};
