use depgraph_core::Visibility;

use crate::support::{assert_lines, check_uses, graph_with_symbols};

const MODEL: (&str, &str) = (
    "Model.java",
    "package com.shop;
class Order { Line first; int total() { return 0; } Line line() { return first; } }
class Line { int total() { return 0; } }
class Box<T> { T held; T get() { return held; } <R> Box<R> map(java.util.function.Function<? super T, R> f) { return null; } }
class Orders extends Box<Order> {}
interface Rule<T> { boolean test(T value); }",
);

fn check(source: &str) {
    check_uses(&[
        MODEL,
        ("Use.java", &format!("package com.shop; import java.util.*; import java.util.stream.*;{source}")),
    ]);
}

#[test]
fn type_arguments_pass_through_bases_fields_and_results() {
    check(
        "class Use<O extends Order> extends ArrayList<Line> {
  static <T> T same(T value) { return value; }
  static <T> T make(Class<T> type) { return null; }
  void f(Orders orders, Box<Box<Line>> nested, O bounded, Line[][] grid, Map<String, List<Order>> map, Order... rest) {
    orders.get().total(); // uses: Order.total
    nested.held.get().total(); // uses: Line.total
    bounded.total(); // uses: Order.total
    grid[0][1].total(); // uses: Line.total
    rest[0].total(); // uses: Order.total
    same(bounded.line()).total(); // uses: Line.total
    make(Order.class).total(); // uses: Order.total
    Use.<Line>same(null).total(); // uses: Line.total
    get(0).total(); // uses: Line.total
    for (var entry : map.entrySet()) entry.getValue().get(0).total(); // uses: Order.total
    new ArrayList<>(map.values()).get(0).get(0).total(); // uses: Order.total
  }
}",
    );
}

#[test]
fn a_lambda_takes_its_parameters_from_where_it_stands() {
    check(
        "class Use {
  void keep(Rule<Line> rule) {}
  Rule<Order> f(List<Order> orders, Box<Order> box, Map<Order, Line> map) {
    keep(line -> line.total() > 0); // uses: Line.total
    box.map(order -> { return order.line(); }).get().total(); // uses: Line.total
    orders.stream().map(Order::line).findFirst().get().total(); // uses: Line.total Order.line
    orders.stream().map(o -> o.first).collect(Collectors.toList()).get(0).total(); // uses: Line.total
    orders.stream().collect(Collectors.groupingBy(o -> o.total())); // uses: Order.total
    orders.sort(Comparator.comparing(order -> order.total())); // uses: Order.total
    map.forEach((order, line) -> line.total()); // uses: Line.total
    Rule<Line> rule = line -> line.total() > 0; // uses: Line.total
    return order -> order.total() > 0; // uses: Order.total
  }
}",
    );
}

#[test]
fn overloads_are_chosen_by_count_and_then_by_type() {
    check(
        "class Use {
  Order find(Order like) { return null; }
  Line find(Line like) { return null; }
  Line find(String name) { return null; }
  Order find(int from, int to) { return null; }
  void f(Order order) {
    find(order).total(); // uses: Order.total
    find(\"a\").total(); // uses: Line.total
    find(1, 2).total(); // uses: Order.total
    find(unknown()).total(); // uses: Line.total Order.total
  }
}",
    );
}

#[test]
fn a_library_gives_only_its_own_values_and_those_that_went_in() {
    check(
        " import static org.mockito.Mockito.verify; import org.lib.Cart; import org.lib.Lazy; import com.shop.made.Wiring;
class Use {
  void f(Order order, Cart cart, Lazy<Line> lazy, Orders orders, OrderBuilder builder, String text) {
    cart.total(); // uses: !total
    cart.sum().total(); // uses: !total
    lazy.total(); // uses: !total
    lazy.get().total(); // uses: ?total
    verify(order).total(); // uses: ?total
    verify(order).get(); // uses: !get
    cart.open(orders).total(); // uses: ?total
    cart.find(Line.class).total(); // uses: ?total
    cart.<Line>find().total(); // uses: ?total
    cart.map(x -> order).get().total(); // uses: ?total
    text.chars().mapToObj(x -> order).findAny().get().total(); // uses: ?total
    builder.build().total(); // uses: ?total
    Wiring.create().order().total(); // uses: ?total
  }
}",
    );
}

#[test]
fn what_is_used_without_being_named() {
    check(
        "class Base { Base() {} }
class Bag implements Iterable<Line>, AutoCloseable { public Iterator<Line> iterator() { return null; } public void close() {} }
record Pair(Order order, Line line) {}
@interface Tag { String value(); }
enum Tone { LOW, HIGH; int total() { return 0; } }
class Use extends Base {
  static final int LOW = 0;
  Use() {} // uses: Base.Base
  @Tag(\"a\") // uses: Tag.value
  void f(Object any, Tone tone) {
    try (var bag = new Bag()) { // uses: Bag.close
      for (var line : bag) line.total(); // uses: Bag.iterator Line.total
    }
    if (any instanceof Pair(var a, var b)) b.total(); // uses: Pair.order Pair.line Line.total
    var chosen = switch (tone) { case HIGH -> new Line(); default -> { yield new Line(); } }; // uses: Tone.HIGH
    chosen.total(); // uses: Line.total
    switch (tone) { case LOW: } // uses: Tone.LOW Use.LOW
    for (var one : Tone.values()) one.total(); // uses: Tone.total
  }
}",
    );
}

#[test]
fn modifiers_say_who_may_use_a_member_and_who_must_supply_it() {
    let source = "public abstract class A { private int a; protected int b; int c; public abstract void d(); }
interface I { void e(); default void f() {} boolean equals(Object o); } enum E { G }";
    let graph = graph_with_symbols(&[("A.java", source)]);
    let symbols = graph.symbols().unwrap().all();
    let named = |test: fn(&depgraph_core::Symbol) -> bool| {
        symbols.iter().filter(move |one| test(one)).map(|one| one.name.to_string())
    };
    assert_lines(named(|one| one.visibility == Visibility::Private), &["a"]);
    assert_lines(named(|one| one.visibility == Visibility::Protected), &["b"]);
    assert_lines(named(|one| one.visibility == Visibility::Module), &["c", "I", "E"]);
    assert_lines(named(|one| one.required), &["d", "e"]);
    assert_lines(named(|one| one.is_abstract), &["A", "I"]);
    assert_lines(named(|one| one.variant), &["G"]);
}
