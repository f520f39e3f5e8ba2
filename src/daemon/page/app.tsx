import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { etag } from "hono/etag";
import { ASSETS } from "../../../web/assets.ts";
import { Outcome } from "../../../web/parts.tsx";
import { Refusal, UsageError } from "../../core/errors.ts";
import { liveAddress } from "../address.ts";
import type { Activity } from "../routes.ts";
import type { Services } from "../services.ts";
import { ownOriginOnly, signedInOnly, strictHeaders } from "./access.tsx";
import { chainRoutes } from "./chains/routes.tsx";
import { featureRoutes } from "./features/routes.tsx";
import { gates } from "./gates.tsx";
import { overview } from "./overview.tsx";
import { respond } from "./respond.tsx";
import { sessionRoutes } from "./sessions.tsx";
import type { PageEnv } from "./visit.ts";

const MAX_FORM_BYTES = 64 * 1024;

/** Everything that a browser can ask of the daemon. `explain` logs an error and words it for a person. */
export function pageApp(services: Services, activity: Activity, explain: (error: unknown) => string): Hono<PageEnv> {
  const app = new Hono<PageEnv>({ strict: false });
  app.use(
    strictHeaders,
    ownOriginOnly(liveAddress(services.home)!.port),
    bodyLimit({ maxSize: MAX_FORM_BYTES, onError: (c) => c.text("That form is larger than 64 KB.", 413) }),
  );
  for (const [name, { type, text }] of Object.entries(ASSETS)) {
    app.get(`/assets/${name}`, etag(), (c) => c.body(text, 200, { "content-type": type, "cache-control": "no-cache" }));
  }
  return app
    .use(signedInOnly(services), (_, next) => activity.during(next()))
    .get("/", overview)
    .route("/chains", chainRoutes)
    .route("/sessions", sessionRoutes)
    .route("/features", featureRoutes)
    .get("/gates", gates)
    .notFound((c) =>
      respond(c, "Not found", <Outcome title="There is nothing here" text="The link may be old, or mistyped." />, {
        still: true,
        status: 404,
      })
    )
    .onError((error, c) => {
      const status = error instanceof UsageError ? 400 : error instanceof Refusal ? 409 : 500;
      return respond(c, "Not done", <Outcome title="That did not work" text={explain(error)} />, {
        still: true,
        status,
      });
    });
}
