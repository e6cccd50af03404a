//! What is inferred in TypeScript and JavaScript, with the answer beside each line.

use crate::support::{check_uses, gaps, graph_with_symbols};

const SHOP: &str = "
export class Order { total() {} trim() {} }
export class Cart { total() {} fee() {} }
";

#[track_caller]
fn check(path: &str, source: &str) {
    check_uses(&[("shop.ts", SHOP), (path, &format!("import {{ Cart, Order }} from './shop';\n{source}"))]);
}

#[test]
fn containers_and_promises_keep_their_elements() {
    check(
        "m.ts",
        r"
async function f(orders: Order[], by: Map<string, Cart[]>, pair: [Order, Cart], later: Promise<Cart>, ...rest: Cart[]) {
  orders.filter((one) => one.total());            // uses: Order.total
  orders.map(() => new Cart())[0].total();        // uses: Cart.total
  orders.flatMap(() => rest).pop()!.total();      // uses: Cart.total
  for (const [key, carts] of by) {
    key.trim();                                   // uses: !trim
    carts[0].total();                             // uses: Cart.total
  }
  const [, second] = pair;
  second.total();                                 // uses: Cart.total
  later.then((cart) => cart.total());             // uses: Cart.total
  (await later.then(async () => new Order())).total(); // uses: Order.total
  (await Promise.all([later]))[0].total();        // uses: Cart.total
}
",
    );
}

#[test]
fn type_arguments_pass_through_bases_aliases_and_signatures() {
    check(
        "m.ts",
        r"
class Box<T> { constructor(public item: T) {} self(): this { return this; } }
class Carts extends Box<Cart[]> { size() {} }
type Named<T> = { item: T };
interface Maker<T extends Box<any>, I = T['item']> { new (item: I): T }
declare function define<T extends Box<any>, I = T['item']>(init: (box: T, item: I) => void): Maker<T, I>;
declare function make<T>(kind: { new (): T }): T;
const Orders: Maker<Box<Order>> = define((box, item) => item.total()); // uses: Order.total
function f(carts: Carts, named: Named<Order>, copy: { [K in keyof Cart]?: Cart[K] }, made: ReturnType<typeof g>) {
  new Box(new Order()).item.total();    // uses: Order.total
  carts.self().size();                  // uses: Carts.size
  carts.item[0].total();                // uses: Cart.total
  named.item.total();                   // uses: Named.item Order.total
  new Orders(named.item).item.total();  // uses: Order.total
  make<Cart>(Cart).total();             // uses: Cart.total
  make(Order).total();                  // uses: Order.total
  copy.total();                         // uses: Cart.total
  made.cart.total();                    // uses: g.cart Cart.total
}
function g() { return { cart: new Cart() }; }
",
    );
}

#[test]
fn a_test_narrows_a_union() {
    check(
        "m.ts",
        r"
interface Circle { kind: 'circle'; size: number }
interface Square { kind: 'square'; size: number }
interface Line { kind: 'line'; size: number }
type Result = { ok: true; value: Order } | { ok: false; value: Cart };
function f(shape: Circle | Square | Line, one: Order | Cart | string, result: Result) {
  if (shape.kind === 'circle') shape.size;        // uses: Circle.size
  else shape.size;                                // uses: Line.size Square.size
  switch (shape.kind) {
    case 'circle':
    case 'line': shape.size; break;               // uses: Circle.size Line.size
    case 'square': shape.size;                    // uses: Square.size
  }
  if (typeof one === 'string') return one.trim(); // uses: !trim
  one instanceof Cart && one.total();             // uses: Cart.total
  if (!result.ok) throw result.value.total();     // uses: Cart.total
  result.value.total();                           // uses: Order.total
}
",
    );
}

#[test]
fn a_literal_takes_the_type_that_is_wanted_of_it() {
    check(
        "m.tsx",
        r"
interface Options { limit: number; each(order: Order): void; inner?: { on: (cart: Cart) => void } }
declare function run(options: Options): void;
declare function Row(options: Options): null;
declare function rule<T>(test: (value: T) => void): T[];
declare function pick<T>(all: T[], test: (value: T) => void): T[];
declare function apply(rules: Order[], errors?: Error[]): void;
function f(unknown: any) {
  apply(rule((one) => one.total()));              // uses: Order.total
  apply([], pick(unknown, (one) => one.total())); // uses: ?total
  run({                                           // uses: Options
    limit: 1,                                     // uses: Options.limit
    each(order) { order.total(); },               // uses: Options.each Order.total
    inner: { on: (cart) => cart.total() },        // uses: Cart.total
  });
  return <Row limit={1} each={(one) => one.total()} />; // uses: Options.limit Order.total
}
",
    );
}

#[test]
fn overloads_and_structural_interfaces() {
    check(
        "m.ts",
        r"
function find(key: number): Order;
function find(key: string, deep?: boolean): Cart;
function find(key: unknown): unknown { return key; }
interface Charged { total(): void; fee(): void }
const toll: Charged = {
  total() {},                    // uses: Charged.total
  fee() {},
};
function f(charged: Charged) {
  find(1).total();               // uses: Order.total
  find('a').total();             // uses: Cart.total
  charged.total();               // uses: Charged.total
}
",
    );
}

#[test]
fn what_javascript_may_change_matches_by_name() {
    check(
        "m.js",
        r"
class Holder { constructor() { this.late = null; this.name = ''; } }
function f(other, flag) {
  const orders = [new Order()];
  orders.push(other);
  orders[1].total();                           // uses: Order.total ?total
  (new Holder().late || new Cart()).total();   // uses: Cart.total ?total
  new Holder().name.trim();                    // uses: ?trim
  JSON.parse(other).total();                   // uses: ?total
  `${other}`.toLowerCase().trim();             // uses: !trim
  let one = new Order();
  one.total();                                 // uses: Order.total
  one = new Cart();
  one.total();                                 // uses: Cart.total
  while (flag) {
    one.total();                               // uses: Cart.total ?total
    one = other;
  }
}
",
    );
}

#[test]
fn each_class_of_a_union_gives_its_base_its_own_arguments() {
    check(
        "m.ts",
        r"
class Box<T> { item!: T }
class Orders extends Box<Order> {}
class Carts extends Box<Cart> {}
declare function open<T>(box: Box<T>): T;
function f(box: Orders | Carts) {
  box.item.total();   // uses: Cart.total Order.total
  open(box).total();  // uses: Cart.total Order.total
}
",
    );
}

#[test]
fn a_comment_types_a_parameter_of_javascript() {
    check(
        "m.js",
        r"
/**
 * @param {Order[]} orders
 * @param {Cart | null} [cart]
 * @param {Absent} other
 */
function f(orders, cart, other) {
  orders.map((one) => one.total()); // uses: Order.total
  cart.total();                     // uses: Cart.total
  other.total();                    // uses: ?total
  (other + 1).trim();               // uses: !trim
}
",
    );
}

#[test]
fn a_recursive_type_is_followed_as_far_as_it_is_used() {
    let source = "
type Tree<T> = { item: T; children: Tree<T[]>[] };
function f(tree: Tree<Order>) { tree.children[0].children[0].item[0][0].total(); } // uses: Order.total
";
    check("m.ts", source);
    let endless = graph_with_symbols(&[("m.ts", "type A<T> = A<[T, T]>;\nfunction f(a: A<1>) { a.b; }")]);
    assert_eq!(gaps(&endless).count(), 0, "it grows past the size at which a type is unknown");
}

#[test]
fn a_receiver_is_known_in_its_own_initializer_as_a_declared_this_and_through_a_prototype() {
    check(
        "m.ts",
        r"
type Total = typeof Cart.prototype.total;            // uses: Cart.total
function f(this: Cart, order?: Order) {
  const cart = new Cart({ then: () => cart.total() }); // uses: Cart.total
  [1].map(() => this.total());                       // uses: Cart.total
  return 1 - order!.total();                         // uses: ?total
}
",
    );
}

#[test]
fn a_callback_sees_what_the_call_that_takes_it_gives() {
    let source = r"
function open(done: () => void) { return new Order(); }
function f(any) {
  const order = open(() => order?.total());       // uses: Order.total
  const other = any(() => other.total());         // uses: ?total
}
";
    check("m.ts", source);
    check(
        "m.js",
        r"
function open(done) { return new Order(); }
function f() {
  let held = open(() => held.total());            // uses: ?total
  held = new Cart();
}
",
    );
    check(
        "m.ts",
        r"
declare function make<T>(build: () => T): T;
function f() {
  const made = make(() => { later(() => made.total()); return new Cart(); }); // uses: ?total
}
",
    );
}

#[test]
fn a_function_takes_its_this_from_the_type_that_is_wanted() {
    check(
        "m.ts",
        r"
declare function each<T>(item: T, work: (this: T, cart: Cart) => void): void;
declare function later(work: () => void): void;
each(new Order(), function (cart) {
  this.total();                                   // uses: Order.total
  cart.total();                                   // uses: Cart.total
  later(() => this.total());                      // uses: Order.total
  later(function () {
    this.total();                                 // uses: ?total
    (this ?? cart).total();                       // uses: Cart.total ?total
  });
});
",
    );
}

#[test]
fn a_function_has_only_the_members_of_the_language_and_those_that_it_is_given() {
    check(
        "m.ts",
        r"
class Phone { call() {} }
const show = Object.prototype.toString;
function f(test: () => boolean, either: Order | (() => void), both: Phone | (() => void), any) {
  test.call(null);                                // uses: !call
  show.call(test);                                // uses: !call
  Array.prototype.slice.call(any);                // uses: !call
  any.call();                                     // uses: ?call
  both.call();                                    // uses: Phone.call
  either.total();                                 // uses: Order.total
  either.fee();                                   // uses: ?fee
  (test as any).total();                          // uses: ?total
}
",
    );
}

#[test]
fn a_null_that_is_assigned_further_on_says_nothing() {
    check(
        "m.ts",
        r"
function f(later) {
  let order = new Order();
  later(() => order.total());                     // uses: Order.total
  later(() => { order = null!; });
}
",
    );
}

#[test]
fn what_a_spread_may_add_to_an_object_matches_by_name() {
    check(
        "m.ts",
        r"
declare const base: Order;
const spread = { ...base, size: 1 };
const closed = { size: 1 };
spread.total();                                   // uses: ?total
closed.total();                                   // uses: !total
",
    );
    check_uses(&[
        ("shop.ts", SHOP),
        ("made.js", "module.exports = { ...make(), size: 1 };"),
        ("default.ts", "export default { ...make(), size: 1 };"),
        ("barrel.ts", "export * from 'library';"),
        ("a.js", "require('./made').total(); // uses: ?total"),
        ("b.ts", "import made from './default';\nmade.total(); // uses: ?total"),
        ("c.ts", "import * as barrel from './barrel';\nbarrel.total(); // uses: !total"),
    ]);
}
