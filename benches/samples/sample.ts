import { EventEmitter } from "node:events";
import type { Customer, Address } from "./customer";
import { formatMoney, roundCents } from "./money";
import * as taxes from "./taxes";

export { InvalidOrder } from "./errors";

export enum Status {
  Draft,
  Placed,
  Shipped,
}

export interface Line {
  readonly sku: string;
  quantity: number;
  unitPrice: number;
}

export interface Store<T extends { id: string }> {
  find(id: string): Promise<T | undefined>;
  save(item: T): Promise<void>;
}

export type Summary = { id: string; total: string; lines: number };

const BULK_QUANTITY = 12;

/** The price of a line, after any discount for buying in bulk. */
export function priceOf({ quantity, unitPrice }: Line): number {
  const discount = quantity >= BULK_QUANTITY ? 0.9 : 1;
  return roundCents(quantity * unitPrice * discount);
}

export class Order {
  private lines: Line[] = [];
  status = Status.Draft;

  constructor(
    readonly id: string,
    private readonly customer: Customer,
  ) {}

  get destination(): Address {
    return this.customer.shipping ?? this.customer.billing;
  }

  add(sku: string, quantity: number, unitPrice: number): this {
    if (!/^[A-Z]{3}-\d+$/.test(sku)) {
      throw new RangeError(`"${sku}" is not a stock number`);
    }
    const known = this.lines.find((line) => line.sku === sku);
    if (known) {
      known.quantity += quantity;
    } else {
      this.lines.push({ sku, quantity, unitPrice });
    }
    return this;
  }

  total(): number {
    let net = 0;
    for (const line of this.lines) {
      net += priceOf(line);
    }
    return net + taxes.due(net, this.destination.country);
  }

  summary(): Summary {
    return { id: this.id, total: formatMoney(this.total()), lines: this.lines.length };
  }
}

export class Checkout extends EventEmitter {
  constructor(private readonly orders: Store<Order>) {
    super();
  }

  async place(id: string): Promise<Summary> {
    const order = await this.orders.find(id);
    if (!order || order.status !== Status.Draft) {
      throw new Error(`order ${id} cannot be placed`);
    }
    order.status = Status.Placed;
    await this.orders.save(order);
    // The mailer is large, and most processes never send anything.
    const { sendReceipt } = await import("./mail");
    await sendReceipt(order.summary());
    this.emit("placed", order);
    return order.summary();
  }
}

export const byCountry = (orders: readonly Order[]): Map<string, Order[]> => {
  const groups = new Map<string, Order[]>();
  for (const order of orders) {
    const { country } = order.destination;
    groups.set(country, [...(groups.get(country) ?? []), order]);
  }
  return groups;
};
