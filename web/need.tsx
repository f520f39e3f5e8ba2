import type { FC } from "hono/jsx";
import type { Need } from "../src/daemon/page/waiting/chains.ts";
import type { Waiting } from "../src/daemon/page/waiting/source.ts";
import { clip } from "../src/trail/text.ts";
import { Badge, Buttons, Meta, Prose, When } from "./parts.tsx";

const SHOWN_CHARACTERS = 700;

/** Something that waits for the person. On its own chain's page it need not say what it is about. */
export const NeedRow: FC<Need & Partial<Waiting>> = ({ kind, about, text, project, since, actions = [], hint }) => (
  <li>
    <Badge tone={kind === "Blocked" ? "bad" : "warn"}>{kind}</Badge>
    <div class="body">
      {about && <a class="title" href={about.href}>{about.label}</a>}
      <p class="lines">
        <Prose text={clip(text, SHOWN_CHARACTERS)} />
      </p>
      <Meta of={[project, since && <When at={since} />, hint && <Prose text={hint} />]} />
    </div>
    <Buttons links={actions} about={about?.label} urgent />
  </li>
);
