import type { Child, FC } from "hono/jsx";
import type { Period } from "../../src/daemon/page/meter.ts";
import { amount, duration, localTime } from "../parts.tsx";

/** The drawing is stretched to its box, so its labels are HTML. */
const SLOT = 10, HEIGHT = 100;

/** The next of 1, 2, 5, 10, 20… */
function ceilingOf(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return [1, 2, 5, 10].find((step) => step * power >= value)! * power;
}

const Chart: FC<{ title: string; figure: Child; top: string; labels: string[]; children: Child }> = (
  { title, figure, top, labels, children },
) => (
  <figure class="card chart">
    <figcaption>
      <span class="quiet">{title}</span>
      <span>{figure}</span>
    </figcaption>
    <span class="axis">{top}</span>
    <svg
      viewBox={`0 0 ${labels.length * SLOT} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`${title}, from ${labels[0]} until now`}
    >
      {children}
    </svg>
    <p class="axis">
      <span>{labels[0]}</span>
      <span>{labels[labels.length / 2]}</span>
      <span>now</span>
    </p>
  </figure>
);

export const Charts: FC<{ periods: Period[]; whole: Period; monthly: boolean }> = ({ periods, whole, monthly }) => {
  const labels = periods.map(({ start }) => localTime(start).slice(...monthly ? [5, 10] : [11, 16]));
  const mostCalls = ceilingOf(Math.max(...periods.map(({ calls }) => calls)));
  const slowest = ceilingOf(Math.max(...periods.map(({ p95 = 0 }) => p95)));
  const bar = (at: number, share: number, kind: string, title: string) => {
    const height = Math.max(1.5, share * HEIGHT).toFixed(1);
    return (
      <rect class={kind} x={at * SLOT + 1.5} y={HEIGHT - Number(height)} width={SLOT - 3} height={height}>
        <title>{`${labels[at]}: ${title}`}</title>
      </rect>
    );
  };
  const latency = whole.median && whole.p95
    ? (
      <>
        <span class="reading">
          <strong>{duration(whole.median)}</strong> <span class="key median">median</span>
        </span>{" "}
        <span class="reading">
          <strong>{duration(whole.p95)}</strong> <span class="key tail">95th percentile</span>
        </span>
      </>
    )
    : "No calls yet";
  return (
    <div class="halves">
      <Chart
        title={`Hook calls per ${monthly ? "day" : "hour"}`}
        figure={
          <>
            <strong>{amount(whole.calls)}</strong> in all
          </>
        }
        top={amount(mostCalls)}
        labels={labels}
      >
        {periods.map(({ calls }, at) => calls > 0 && bar(at, calls / mostCalls, "median", amount(calls)))}
      </Chart>
      <Chart title="Time in the daemon" figure={latency} top={duration(slowest)} labels={labels}>
        {periods.map(({ median, p95 }, at) =>
          median && p95 &&
          [bar(at, p95 / slowest, "tail", duration(p95)), bar(at, median / slowest, "median", duration(median))]
        )}
      </Chart>
    </div>
  );
};
