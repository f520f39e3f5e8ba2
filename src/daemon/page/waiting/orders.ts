import { retryCommand } from "../../work/describe.ts";
import { linkToOrder } from "../orders.ts";
import { projectName } from "../projects.ts";
import type { Source } from "./source.ts";

/** A retry runs with the credentials of whoever asks for it, so it is for the terminal. */
export const waitingOrders: Source = ({ services }) =>
  services.orders.all.filter(({ state }) => state === "blocked").map((order) => ({
    kind: "Blocked",
    about: linkToOrder(order),
    text: order.question ?? "Its work order stopped.",
    project: projectName(order.origin),
    since: order.stages.at(-1)?.at ?? order.orderedAt,
    hint: `To go on: \`${retryCommand(order)}\``,
  }));
