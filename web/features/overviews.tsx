import type { FC } from "hono/jsx";
import { count } from "../../src/core/text.ts";
import type { FeatureState } from "../../src/tracker/board.ts";
import { plainText } from "../../src/tracker/keys.ts";
import { Badge, Empty, Mark, Meta, Section } from "../parts.tsx";
import type { BoardProps } from "./board.tsx";
import { FeatureLink, HEALTH_TONES, HealthBadge } from "./parts.tsx";

export const Journeys: FC<BoardProps> = ({ board, links, some }) => (
  <Section title="Journeys" count={board.journeys.length}>
    {board.journeys.length === 0 && (
      <Empty
        title="No journeys yet"
        text='A journey is the steps that a user takes. Add one: `assay journey add "Title" --step KEY`.'
      />
    )}
    {some(board.journeys, (journeys) => (
      <ul class="rows">
        {journeys.map(({ title, type, persona, tier, steps, health }) => (
          <li>
            <div class="body">
              <strong>{title}</strong>
              <Meta of={[type.replace("-", " "), persona, tier]} />
              <ol class="steps">
                {steps.map(({ feature, action, health }) => (
                  <li>
                    <Mark tone={HEALTH_TONES[health]} />
                    <span>
                      {action && `${action}: `}
                      <FeatureLink board={board} links={links} of={feature} /> <span class="quiet">{health}</span>
                    </span>
                  </li>
                ))}
              </ol>
            </div>
            <HealthBadge health={health} />
          </li>
        ))}
      </ul>
    ))}
  </Section>
);

export const Tiers: FC<BoardProps> = ({ board, links, some }) => {
  const { tiers } = board.product, byTier = Map.groupBy(board.features, ({ tier = "" }) => plainText(tier));
  return (
    <Section title="Tiers">
      {tiers.length === 0 && (
        <Empty title="No tiers" text="List them in `.assay/product.yaml`, to see what each one includes." />
      )}
      <ul class="rows">
        {tiers.map(({ name, description }, at) => {
          const own = byTier.get(plainText(name)) ?? [];
          return (
            <li>
              <div class="body">
                <strong>{name}</strong>
                <Meta
                  of={[
                    description,
                    at > 0 ? `all of ${tiers[at - 1].name}, and ${own.length} more` : count(own.length, "feature"),
                  ]}
                />
                {some(own, (shown) => (
                  <p>
                    {shown.map(({ key, title }, at) => (
                      <>
                        {at > 0 && ", "}
                        <a href={links.subject(key)}>{title}</a>
                      </>
                    ))}
                  </p>
                ))}
              </div>
            </li>
          );
        })}
      </ul>
    </Section>
  );
};

export const ReviewBadge: FC<{ feature: FeatureState }> = (
  { feature: { securityReview: review, needsSecurityReview } },
) => {
  if (review?.current) return <Badge tone={review.verdict === "approved" ? "good" : "bad"}>{review.verdict}</Badge>;
  return needsSecurityReview
    ? <Badge tone="warn">{review ? "review is stale" : "needs a review"}</Badge>
    : <Badge>no review needed</Badge>;
};

export const Security: FC<BoardProps> = ({ board, links, some }) => {
  const sensitive = board.features.filter(({ needsSecurityReview, securityReview }) =>
    needsSecurityReview || securityReview
  );
  return (
    <Section title="Security" count={sensitive.length}>
      {sensitive.length === 0 && (
        <Empty
          title="No feature needs a review"
          text="One does once it is classed as confidential, or handles sensitive data."
        />
      )}
      {some(sensitive, (features) => (
        <ul class="rows">
          {features.map((feature) => (
            <li>
              <div class="body">
                <a class="title" href={links.subject(feature.key)}>{feature.title}</a>
                <Meta of={[feature.security.classification, feature.security.data.join(", ")]} />
              </div>
              <ReviewBadge feature={feature} />
            </li>
          ))}
        </ul>
      ))}
    </Section>
  );
};
