import { queryOf } from "../../../web/parts.tsx";
import { isActive, type Order } from "../work/order.ts";
import { projectName } from "./projects.ts";
import type { Visit } from "./visit.ts";
import type { Link } from "./waiting/source.ts";

export interface OrderUnderWay {
  about: Link;
  project: string;
  order: Order;
}

/** Leads to an order's chain or, until it has one, to its feature. */
export function linkToOrder({ plan, chain, feature, origin }: Order): Link {
  return {
    label: plan.title,
    href: chain ? `/chains/${chain}` : `/features/${feature}${queryOf({ project: origin })}`,
  };
}

export function ordersUnderWay({ services }: Visit): OrderUnderWay[] {
  return services.orders.all.filter(isActive).map((order) => ({
    about: linkToOrder(order),
    project: projectName(order.origin),
    order,
  }));
}
