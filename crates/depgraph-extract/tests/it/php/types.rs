use crate::support::check_uses;

const MODEL: (&str, &str) = (
    "model.php",
    "<?php namespace Shop;
class Thing {}
class Order extends Thing { function total() {} function line(): Line {} function copy(): static {} }
class Line extends Thing { function total() {} }
/** @template T of Thing */
class Box {
    /** @param T $held */
    function __construct(public $held) {}
    /**
     * @template R
     * @param callable(T): R $f
     * @return R
     */
    function map(callable $f) {}
}
/** @extends Box<Order> */
class Orders extends Box {}
/**
 * @template T
 * @param class-string<T> $class
 * @return T
 */
function make(string $class) {}",
);

fn check(source: &str) {
    check_uses(&[MODEL, ("use.php", &format!("<?php namespace Shop; {source}"))]);
}

#[test]
fn docblocks_give_types_their_arguments() {
    check(
        "/**
 * @param array<string, list<Line>> $lines
 * @param Box<Line> $box
 * @param array{first: Line, count: int} $shape
 * @param \\Generator<int, Order> $later
 * @param Alias $alias
 */
function f(Orders $orders, array $lines, Box $box, array $shape, $later, $alias, $any) {
    $orders->held->total(); // uses: Order.total
    $box->held->total(); // uses: Line.total
    (new Box(new Line()))->held->total(); // uses: Line.total
    $orders->map(fn($order) => $order->line())->total(); // uses: Line.total Order.line
    make(Order::class)->copy()->total(); // uses: Order.total
    $lines['a'][0]->total(); // uses: Line.total
    $shape['first']->total(); // uses: Line.total
    foreach ($later as $key => $order) $order->total(); // uses: Order.total
    array_filter($lines['a'], fn($line) => $line->total()); // uses: Line.total
    [$first] = array_values($lines['a']);
    $first->total(); // uses: Line.total
    $alias->total(); // uses: ?total
    /** @var Order $told */
    $told = $any->find();
    $told->total(); // uses: Order.total
}",
    );
}

#[test]
fn a_variable_holds_what_can_reach_it() {
    check(
        "function f(Order $a, Thing $thing, $any, $flag) {
    $a->total(); // uses: Order.total
    $a = $a->line();
    $a->total(); // uses: Line.total
    if ($flag) { $a = new Order(); }
    $a->total(); // uses: Line.total Order.total
    if ($thing instanceof Line && $thing->total()) {} // uses: Line.total
    if ($any instanceof Order) { $any->total(); } // uses: Order.total
    $any->total(); // uses: ?total
    $b = new Line();
    [$b] = $any;
    $b->total(); // uses: ?total
    $c = match ($flag) { 1 => new Line(), default => throw new \\Error() };
    $c->total(); // uses: Line.total
    $d = new Line();
    $g = function () use (&$d, $any) { $d = $any; };
    $d->total(); // uses: ?total Line.total
}",
    );
}

#[test]
fn what_is_used_without_being_named() {
    check(
        "trait Soft { function knock(): Line {} }
trait Loud { function knock(): Order {} }
class Door implements \\ArrayAccess, \\IteratorAggregate {
    use Soft, Loud { Loud::knock insteadof Soft; Soft::knock as tap; }
    function __invoke(): Line {}
    function offsetGet($key): Order {}
    /** @return \\Iterator<Line> */
    function getIterator(): \\Iterator {}
}
enum Tone: int { case Low = 1; function total() {} }
function f(Door $door, $any) {
    $door->knock()->total(); // uses: Loud.knock Order.total
    $door->tap()->total(); // uses: Soft.knock Door.tap Line.total
    $any->tap(); // uses: ?tap
    $door()->total(); // uses: Door.__invoke Line.total
    $door[0]->total(); // uses: Door.offsetGet Order.total
    foreach ($door as $line) $line->total(); // uses: Door.getIterator Line.total
    Tone::from(1)->total(); // uses: Tone.total
}",
    );
}
