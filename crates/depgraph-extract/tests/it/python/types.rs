//! What is inferred in Python, with the answer beside each line.

use crate::support::{check_uses, gaps, graph_with_symbols};

const SHOP: &str = "
class Order:
    def total(self): pass
    def exists(self): pass
class Rush(Order):
    def fee(self): pass
class Cart:
    def total(self): pass
    def fee(self): pass
";

#[track_caller]
fn check(source: &str) {
    check_uses(&[("shop.py", SHOP), ("m.py", &format!("from typing import *\nfrom shop import *\n{source}"))]);
}

#[test]
fn containers_keep_their_elements() {
    check(
        r#"
def f(orders: list[Order], by: "dict[str, list[Cart]]", pair: tuple[Order, Cart], many: tuple[Cart, ...]):
    orders[0].total()                            # uses: Order.total
    orders[1:][-1].total()                       # uses: Order.total
    by.get("a", [])[0].fee()                     # uses: Cart.fee ?fee
    by["a"].pop().total()                        # uses: Cart.total
    pair[1].total()                              # uses: Cart.total
    many[5].total()                              # uses: Cart.total
    for key, carts in by.items():
        key.total()                              # uses: !total
        carts[0].total()                         # uses: Cart.total
    for _, (order, cart) in enumerate(zip(orders, many)):
        order.total()                            # uses: Order.total
        cart.total()                             # uses: Cart.total
    [one.total() for one in orders]              # uses: Order.total
    next(c for cs in by.values() for c in cs).total()  # uses: Cart.total
    sorted(orders, key=lambda one: one.total())  # uses: Order.total
"#,
    );
}

#[test]
fn type_arguments_pass_through_bases_fields_and_results() {
    check(
        r#"
T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T): self.item = item
    def get(self) -> T: ...
    def each(self, visit: Callable[[T], None]) -> Self: ...
class Carts(Box[list[Cart]]):
    def size(self): pass
class Stack[U](list[U]):
    def top[V](self, other: V) -> V: ...
def make(kind: type[T]) -> T: ...
def f(carts: Carts, stack: Stack[Order]):
    Box(Order()).item.total()            # uses: Order.total
    carts.get()[0].total()               # uses: Cart.total
    carts.each(lambda c: c[0].total())   # uses: Cart.total
    carts.each(print).size()             # uses: Carts.size
    stack.pop().total()                  # uses: Order.total
    stack.top(Cart()).total()            # uses: Cart.total
    make(Cart).total()                   # uses: Cart.total
    cast("Order", carts).total()         # uses: Order.total
"#,
    );
}

#[test]
fn a_test_narrows_a_union() {
    check(
        r"
def f(one: Order | Cart, thing):
    one.total()                          # uses: Cart.total Order.total
    if isinstance(one, Rush) and one.fee():  # uses: Rush.fee
        pass
    one.total() if isinstance(one, Cart) else None  # uses: Cart.total
    match thing:
        case Cart(total=0):              # uses: Cart.total
            thing.fee()                  # uses: Cart.fee
    if isinstance(one, Cart):
        return
    one.total()                          # uses: Order.total
    one = thing
    one.total()                          # uses: Cart.total Order.total
    assert isinstance(thing.part, Cart)
    thing.part.total()                   # uses: Cart.total
    thing.part = None
    thing.part.total()                   # uses: ?total
",
    );
}

#[test]
fn a_variable_holds_what_can_reach_it() {
    check(
        r"
def f(flag, others):
    one = Order()
    one.total()          # uses: Order.total
    one = Cart()
    one.total()          # uses: Cart.total
    if flag:
        one = Order()
    one.total()          # uses: Cart.total Order.total
    two = Cart()
    for other in others:
        two.total()      # uses: Cart.total ?total
        two = other
    three = Cart()
    def later():
        three.total()    # uses: Cart.total ?total
    three = flag
",
    );
}

#[test]
fn only_what_cannot_be_the_projects_is_foreign() {
    check(
        r#"
import os, pickle
from pathlib import Path
from library import sorted as ordered, Path as Theirs
class Holder:
    def __init__(self): self.late = None
def f(path: Path, anything: Any, names: list[str], other):
    (path / "a").parent.exists()         # uses: !exists
    os.path.join("a").exists()           # uses: !exists
    pickle.loads(b"").exists()           # uses: ?exists
    Theirs().parent.exists()             # uses: ?exists
    ordered(names)[0].exists()           # uses: ?exists
    anything.exists()                    # uses: ?exists
    (Holder().late or Order()).exists()  # uses: Order.exists ?exists
    found = [str(name) for name in names]
    found.append(other)
    found[0].exists()                    # uses: ?exists
    try: pass
    except Exception as error:
        error.exists()                   # uses: ?exists
"#,
    );
}

#[test]
fn statements_and_operators_call_special_methods() {
    check(
        r"
class Pile:
    def __enter__(self) -> Cart: ...
    def __exit__(self, *error): ...
    def __iter__(self) -> Iterator[Order]: ...
    def __getitem__(self, key) -> Cart: ...
    def __setitem__(self, key, value): ...
    def __add__(self, other) -> Order: ...
    def __call__(self) -> Cart: ...
def f(pile: Pile, key):
    with pile as cart:        # uses: Pile.__enter__ Pile.__exit__
        cart.total()          # uses: Cart.total
    for order in pile:        # uses: Pile.__iter__
        order.total()         # uses: Order.total
    pile[key].total()         # uses: Pile.__getitem__ Cart.total
    pile[key] = 1             # uses: Pile.__setitem__ !__getitem__
    (pile + 1).total()        # uses: Pile.__add__ Order.total
    pile().total()            # uses: Pile.__call__ Cart.total
",
    );
}

#[test]
fn overloads_keywords_enums_and_protocols() {
    check(
        r#"
@overload
def find(key: int) -> Order: ...
@overload
def find(key: str) -> Cart: ...
def find(key): pass
@overload
def load(kind: Literal["order"]) -> Order: ...
@overload
def load(kind: Literal["cart"]) -> Cart: ...
@dataclass
class Flag:
    colour: str
class Mast:
    def __init__(self, height): self.height = height
class Sea(Enum):
    CALM = "calm"
    def describe(self): pass
class Priced(Protocol):
    def total(self): ...                 # uses: ?total
    def fee(self): ...
class Toll:
    def total(self): pass                # uses: Priced.total
    def fee(self): pass
class Sum:
    def total(self): pass                # uses: !total
def f(priced: Priced):
    find(1).total()                      # uses: Order.total
    find("a").total()                    # uses: Cart.total
    load("cart").total()                 # uses: Cart.total
    Flag(colour="red")                   # uses: Flag.colour
    Mast(height=1)                       # uses: !height
    Sea.CALM.describe()                  # uses: Sea.describe
    priced.total()                       # uses: Priced.total
"#,
    );
}

#[test]
fn a_type_that_is_too_deep_is_reported() {
    let source = format!("class A: pass\ndef f(a: {}A{}): a[0].b", "list[".repeat(100), "]".repeat(100));
    let graph = graph_with_symbols(&[("m.py", &source)]);
    assert_eq!(gaps(&graph).collect::<Vec<_>>(), ["m.py limit: a type that it uses is nested over 64 deep"]);
}

#[test]
fn a_collection_that_grows_in_a_loop_stays_the_librarys() {
    let source = "
class Headers:
    def add(self): pass

def keys(pairs):
    seen = set()
    for key in pairs:
        seen.add(key)  # uses: !add
";
    crate::support::check_uses(&[("m.py", source)]);
}
