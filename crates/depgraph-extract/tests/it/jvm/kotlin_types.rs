use crate::support::check_uses;

const MODEL: (&str, &str) = (
    "Model.kt",
    "open class Thing
class Order(val first: Line) : Thing() {
  fun total() = 0
  fun line() = first
}
class Line : Thing() {
  fun total() = 0
}
class Box<T>(val held: T) {
  fun <R> map(f: (T) -> R): Box<R> = Box(f(held))
}
data class Sale(val order: Order, val line: Line)
",
);

fn check(source: &str) {
    check_uses(&[MODEL, ("Use.kt", source)]);
}

#[test]
fn type_arguments_are_written_or_inferred() {
    check(
        "typealias Lines = List<Line>
fun <T> List<T>.second(): T = this[1]
inline fun <reified T> find(): T = TODO()
fun f(order: Order, lines: Lines, map: Map<Order, Line>) {
  Box(order).held.total() // uses: Order.total
  Box(order).map { it.line() }.held.total() // uses: Line.total Order.line
  lines.second().total() // uses: Line.total
  find<Order>().total() // uses: Order.total
  mutableListOf<Line>()[0].total() // uses: Line.total
  listOf(order).first().total() // uses: Order.total
  mapOf(1 to order).getValue(1).total() // uses: Order.total
  map.values.map { it.total() } // uses: Line.total
  map.forEach { (key, _) -> key.total() } // uses: Order.total
  lines.groupBy { order }.keys.first().total() // uses: Order.total
  listOf(order).map(Order::line).last().total() // uses: Line.total
  lines.fold(order) { sum, _ -> sum }.total() // uses: Order.total
}
",
    );
}

#[test]
fn an_expression_has_the_value_of_its_branches() {
    check(
        "class Shop(val order: Order?) {
  val line by lazy { Line() }
  val other
    get() = Line()
  fun f(flag: Boolean) {
    line.total() // uses: Line.total
    other.total() // uses: Line.total
    val sure = order ?: return
    sure.total() // uses: Order.total
    val chosen = if (flag) line else null
    chosen!!.total() // uses: Line.total
    val either = when {
      flag -> line
      else -> sure
    }
    either.total() // uses: Line.total Order.total
  }
}
",
    );
}

#[test]
fn scope_functions_and_builders_bring_their_receivers() {
    check(
        "fun build(size: Int = 0, onError: (Line) -> Unit = {}, block: Order.() -> Unit) {}
class Shop {
  fun total() = 0
  fun f(order: Order) {
    order.let { it.line() }.total() // uses: Line.total Order.line
    order.also { it.total() } // uses: Order.total
    order.run { line() }.total() // uses: Line.total Order.line
    with(order) { line() }.total() // uses: Line.total Order.line
    order.apply { this.total() } // uses: Order.total
    order.apply { total() } // uses: Order.total Shop.total
    build(1) { line() } // uses: Order.line
    build(onError = { it.total() }) {} // uses: Line.total
    listOf(1).forEach { this.total() } // uses: Shop.total
    library { line() } // uses: ?line
    library { listOf(1).forEach { line() } } // uses: ?line
    library { it.total() } // uses: ?total
  }
}
",
    );
}

#[test]
fn a_test_of_the_type_narrows_a_value() {
    check(
        "class Holder(val thing: Thing)
fun f(thing: Thing, holder: Holder, any: Any) {
  if (thing is Order && thing.total() > 0) println() // uses: Order.total
  if (holder.thing is Line) {
    holder.thing.total() // uses: Line.total
  }
  when (val held = holder.thing) {
    is Order -> held.total() // uses: Order.total
    is Line -> held.total() // uses: Line.total
  }
  if (any is Order) any.total() // uses: Order.total
  any.total() // uses: ?total
  if (thing !is Line) return
  thing.total() // uses: Line.total
}
",
    );
}

#[test]
fn conventions_call_what_they_do_not_name() {
    check(
        "open class Base()
class Cart : Base() { // uses: Base Base.Base
  operator fun plus(line: Line) = line
  operator fun get(at: Int) = Line()
  operator fun set(at: Int, line: Line) {}
  operator fun contains(line: Line) = true
  operator fun invoke() = Line()
  operator fun iterator(): Iterator<Line> = TODO()
  operator fun component1() = Line()
  operator fun getValue(owner: Any?, property: Any) = Line()
}
operator fun Cart.unaryMinus() = Line()
operator fun Order.times(count: Int) = this
fun f(cart: Cart, line: Line, sale: Sale, count: Int) {
  val sum = cart + line // uses: Cart.plus
  sum.total() // uses: Line.total
  val negative = -cart // uses: unaryMinus
  val product = line * 2 // uses: !times
  cart[0].total() // uses: Cart.get Line.total !set
  cart[0] = line // uses: Cart.set !get
  println(line in cart) // uses: Cart.contains
  cart().total() // uses: Cart.invoke Line.total
  for (one in cart) one.total() // uses: Cart.iterator Line.total
  val (own) = cart // uses: Cart.component1
  val (order, _) = sale // uses: Sale.order
  order.total() // uses: Order.total
  val kept by cart // uses: Cart.getValue
  kept.total() // uses: Line.total
  Sale(order = order, line = line) // uses: Sale.order Sale.line
  sale.copy(line = line).order.total() // uses: Sale.line Order.total
}
",
    );
}

#[test]
fn an_extension_of_an_alias_is_one_of_its_type() {
    check_uses(&[
        MODEL,
        (
            "Alias.kt",
            "typealias Lines = Box<Line>\nobject A {\n  fun Lines.sum() = 0\n}\nobject B {\n  fun Box<Order>.sum() = 0\n}\n",
        ),
        ("Use.kt", "import A.*\nimport B.*\nfun f(lines: Lines) = lines.sum() // uses: A.sum B.sum\n"),
    ]);
}
