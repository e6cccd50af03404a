use crate::support::{check, check_uses};

const MODEL: (&str, &str) = (
    "Model.cs",
    "class Order { public Line First; public Order(int id) {} public int Total() => 0; public Line Line() => First; }
class Line { public int Count { get; set; } public int Total() => 0; }
class Box<T> { public T Held; public Box<R> Map<R>(Func<T, R> f) => null; }
class Orders : Box<Order> {}
delegate Line Pick(Order order);
record Sale(Order Order, Line Line);",
);

fn check_body(source: &str) {
    check_uses(&[MODEL, ("Use.cs", source)]);
}

#[test]
fn type_arguments_pass_through_bases_fields_and_results() {
    check_body(
        "class Use<O> : Collection<Line> where O : Order {
  T Find<T>() => default;
  async Task F(Orders orders, O bounded, Dictionary<Order, Line> map, Task<List<Line>> later, params Order[] rest) {
    orders.Held.Total(); // uses: Order.Total
    bounded.Total(); // uses: Order.Total
    rest[0].Total(); // uses: Order.Total
    Find<Line>().Total(); // uses: Line.Total
    Items.First().Total(); // uses: Line.Total
    (await later.ConfigureAwait(false))[0].Total(); // uses: Line.Total
    if (map.TryGetValue(bounded, out var found)) found.Total(); // uses: Line.Total
    foreach (var (order, line) in map) order.Total(); // uses: Order.Total
    var (a, b) = (rest[0], map[bounded]);
    b.Total(); // uses: Line.Total
    (rest?[0] ?? bounded).Total(); // uses: Order.Total
  }
}",
    );
}

#[test]
fn a_lambda_takes_its_parameters_from_where_it_stands() {
    check_body(
        "class Use {
  void Keep(int size, Expression<Func<Line, bool>> test) {}
  async Task F(List<Order> orders, Orders box, Pick pick, IEnumerable<object> any) {
    Keep(1, test: line => line.Total() > 0); // uses: Line.Total
    box.Map(order => order.Line()).Held.Total(); // uses: Line.Total Order.Line
    pick = order => { order.Total(); return null; }; // uses: Order.Total
    pick(orders[0]).Total(); // uses: Line.Total
    orders.Select((o, i) => o.First).ToList()[0].Total(); // uses: Line.Total
    orders.GroupBy(o => o.First).First().Key.Total(); // uses: Line.Total
    any.OfType<Line>().Sum(line => line.Total()); // uses: Line.Total
    (await Task.Run(async () => orders[0])).Total(); // uses: Order.Total
    var lines = from o in orders let l = o.First where l.Total() > 0 select l; // uses: Line.Total
    lines.Single().Total(); // uses: Line.Total
    Line Local() => null;
    Local().Total(); // uses: Line.Total
  }
}",
    );
}

#[test]
fn an_extension_is_chosen_by_its_receiver_and_gives_way_to_a_member() {
    check_body(
        "static class More {
  public static T Second<T>(this IEnumerable<T> all, Func<T, bool> test) => default;
  public static Line Total(this Order order) => null;
  public static Order Line(this Order order, int at) => null;
}
static class Other { public static void Ship(this Line line) {} }
static class Post { public static void Ship(this Order order) {} }
class Use {
  void F(List<Line> lines, Order order) {
    lines.Second(line => line.Count > 0).Total(); // uses: More.Second Line.Count Line.Total
    More.Second(lines, line => line.Count > 0).Total(); // uses: More.Second Line.Count Line.Total
    order.Total(); // uses: Order.Total
    order.Line(1); // uses: More.Line
    order.Ship(); // uses: Post.Ship
  }
}",
    );
}

#[test]
fn calling_an_extension_is_an_edge_to_its_file() {
    let wiring = "namespace Store; static class Wiring { public static void AddStore(this Builder b) {} }";
    let user = "using Store; var builder = WebApplication.CreateBuilder(args); builder.AddStore();";
    check(
        &[("Wiring.cs", wiring), ("Program.cs", user), ("Far.cs", "class Far { void F(Builder b) => b.AddStore(); }")],
        &["Program.cs -> Wiring.cs"],
    );
}

#[test]
fn what_is_used_without_being_named() {
    check_body(
        "class Base { public Base() {} }
class TagAttribute : Attribute { public TagAttribute(int n) {} }
class Cart {
  public Line this[int at] => null;
  public static Line operator +(Cart a, Line b) => b;
  public static explicit operator Order(Cart a) => null;
  public IEnumerator<Line> GetEnumerator() => null;
  public void Add(Line line) {}
  public void Dispose() {}
  public void Deconstruct(out int a, out int b) {}
}
class Use : Base {
  Use() {} // uses: Base.Base
  void Take(Order order) {}
  [Tag(1)] // uses: TagAttribute.TagAttribute TagAttribute
  void F(Line line, Sale sale, object any) {
    using var cart = new Cart { line }; // uses: Cart.Dispose Cart.Add
    cart[0].Total(); // uses: Cart.this Line.Total
    (cart + line).Total(); // uses: Line.Total
    foreach (var one in cart) one.Total(); // uses: Cart.GetEnumerator Line.Total
    var (a, b) = cart; // uses: Cart.Deconstruct
    Take(new(1)); // uses: Order.Order Order
    Line made = new() { Count = 1 }; // uses: Line.Count
    var other = new Order(1) { First = { Count = 2 } }; // uses: Order.First Line.Count
    var copy = sale with { Order = other }; // uses: Sale.Order
    if (any is Order { First: { Count: 1 } first }) first.Total(); // uses: Order.First Line.Count Line.Total
    if (other is { First.Count: 1 }) {} // uses: Order.First Line.Count
    if (sale is (_, var sold)) sold.Total(); // uses: Line.Total
  }
}",
    );
}

#[test]
fn an_operator_is_a_use_of_its_definition() {
    let source = "struct Money { public static Money operator+(Money a, Money b) => a; public static explicit operator int(Money a) => 0; }
class Use { int F(Money a) => (int)(a + a); }";
    let expected = ["Money type", "Money.operator+ call inferred", "Money.operator int call inferred"];
    crate::support::check_references(&[("U.cs", source)], "Use.F", &expected);
}

#[test]
fn a_library_gives_only_its_own_values_and_those_that_went_in() {
    check_body(
        "class Use {
  void F(DataTable table, Mock<Order> mock, Order order, dynamic any) {
    table.Rows[0].Total(); // uses: !Total
    Report.Open().Total(); // uses: !Total
    mock.Object.Total(); // uses: ?Total
    Mapper.Map<Line>(order).Total(); // uses: ?Total
    any.Total(); // uses: ?Total
    ViewBag.Order.Total(); // uses: ?Total
  }
}
partial class Generated { void F() => Selected.Total(); } // uses: ?Total
class Page : RazorPage<Order> { void F() => Model.Total(); } // uses: ?Total",
    );
}

#[test]
fn a_name_that_may_be_a_library_s_member_gives_no_edge() {
    let more = "static class More { public static bool StartsWith(this string text, char first) => true; }";
    let files =
        [("More.cs", more), ("U.cs", "class U { bool F(string s) => s.StartsWith('a'); } // uses: More.StartsWith")];
    check(&files, &[]);
    check_uses(&files);
}

#[test]
fn a_generic_member_comes_before_an_extension_if_the_type_arguments_agree() {
    check_body(
        "interface ICheck<T> {}
class Check<T> : ICheck<T> {}
struct Money {}
class Rule<T> { public Order Set(ICheck<T> check) => null; public void Put(T item) {} }
static class More {
  public static Line Set<T>(this Rule<T?> rule, ICheck<T> check) where T : struct => null;
  public static Line Put<R>(this Rule<string> rule, string item) => null;
}
class Use {
  void F<A, S>(Rule<A> any, Rule<string> text, Rule<Line> line, Rule<S?> some, Rule<Money?> money) where S : struct {
    any.Set(new Check<A>()).Total(); // uses: Rule.Set Order.Total
    text.Set(new Check<string>()); // uses: Rule.Set
    line.Set(new Check<Line>()); // uses: Rule.Set
    some.Set(new Check<S>()); // uses: Rule.Set More.Set
    money.Set(new Check<Money>()); // uses: Rule.Set More.Set
    text.Put(\"a\"); // uses: Rule.Put
    text.Put<int>(\"a\").Total(); // uses: More.Put Line.Total
  }
}",
    );
}

#[test]
fn a_member_that_the_caller_may_not_see_hides_no_extension() {
    check_body(
        "class Shop { void Take(Order order) {} }
static class More { public static void Take(this Shop shop, Order order) {} }
class Use {
  void F(Shop shop, Order order) {
    shop.Take(order); // uses: Shop.Take More.Take
  }
}",
    );
}

#[test]
fn a_class_does_not_inherit_the_members_of_its_interfaces() {
    check_body(
        "interface IRange { object From { get; } void Check(); }
class Range { public Line From { get; } public void Check() {} }
class Inner : Range, IRange {
  void F<T>(Inner inner, IRange range, T both) where T : Range, IRange {
    From.Total(); // uses: Range.From Line.Total
    Check(); // uses: Range.Check
    inner.Check(); // uses: Range.Check
    range.Check(); // uses: IRange.Check
    both.Check(); // uses: Range.Check IRange.Check
  }
}",
    );
}
