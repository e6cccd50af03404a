mod types;

use crate::support::{check, check_outside, check_references, check_symbols};

#[test]
fn names_ignore_case_and_follow_each_namespace_of_a_file() {
    let main = "<?php namespace One { use LIB\\tools as T; use function Lib\\{a, b as c}; use const Lib\\D, Lib\\E;\n\
        new t\\SAW; C(); echo E; }\nnamespace Lib { new namespace\\Tools\\Axe; $x instanceof Nail; }\nnamespace { new T\\Awl; }";
    check(
        &[
            ("m.php", main),
            ("saw.php", "<?php namespace Lib\\Tools; class Saw {}"),
            ("axe.php", "<?php namespace Lib\\Tools; enum Axe {}"),
            ("awl.php", "<?php namespace Lib\\Tools; class Awl {}"),
            ("nail.php", "<?php namespace Lib; interface Nail {}"),
            ("b.php", "<?php namespace Lib; function b() {}"),
            ("e.php", "<?php namespace Lib; const E = 1;"),
        ],
        &["m.php -> saw.php", "m.php -> axe.php", "m.php -> nail.php", "m.php -> b.php", "m.php -> e.php"],
    );
}

#[test]
fn classes_do_not_fall_back_to_the_global_namespace() {
    check(
        &[
            ("m.php", "<?php namespace App; new Thing; echo LIMIT; /** @var \\Thing $a */ $b = 'App\\Other';"),
            ("thing.php", "<?php class Thing {}"),
            ("other.php", "<?php namespace App; class Other {}"),
            ("limit.php", "<?php define('LIMIT', 3);"),
        ],
        &["m.php -> limit.php"],
    );
}

#[test]
fn include_paths_are_built_from_literals_and_constants() {
    let main = "<?php require_once(dirname(__FILE__) . '/a.php'); include dirname(__DIR__, 1) . DIRECTORY_SEPARATOR . \"b.php\";\n\
        require 'c.php'; function f() { require ROOT . LIB . '/d.php'; }\nrequire $x; require __DIR__ . '/gone.php';\n\
        require __DIR__ . '/../vendor/autoload.php';";
    let files = [
        ("src/m.php", main),
        ("src/a.php", "<?php define('ROOT', dirname(__DIR__) . '/');"),
        ("b.php", "<?php define('ROOT', __DIR__ . '/'); define('LIB', 'lib');"),
        ("src/c.php", ""),
        ("c.php", ""),
        ("lib/d.php", ""),
    ];
    check(
        &files,
        &["src/m.php -> src/a.php", "src/m.php -> b.php", "src/m.php -> src/c.php", "src/m.php -> lib/d.php lazy"],
    );
    check_outside(
        &files,
        &["src/m.php: $x computed", "src/m.php: {__DIR__}/gone.php not-found", "src/m.php: composer package"],
    );
}

#[test]
fn foreign_names_are_named_by_their_package() {
    let lock = r#"{"packages": [{"name": "acme/log", "autoload": {"psr-4": {"App\\Log\\": "src"}}}]}"#;
    let main = "<?php namespace App; use App\\Log\\Logger; use App\\Gone; use App\\Sub; use Twig\\Node\\Node;\n\
        new \\DateTime; new Logger; strlen(''); Here::missing();";
    check_outside(
        &[
            ("composer.json", r#"{"autoload": {"psr-4": {"App\\": ""}}}"#),
            ("composer.lock", lock),
            ("m.php", main),
            ("h.php", "<?php namespace App; class Here {} namespace App\\Sub; class A {}"),
        ],
        &["m.php: acme/log package", "m.php: App\\Gone not-found", "m.php: Twig package", "m.php: php standard"],
    );
}

#[test]
fn of_two_namesakes_the_package_s_own_is_meant() {
    check(
        &[
            ("a/composer.json", "{}"),
            ("a/m.php", "<?php new Kernel;"),
            ("a/src/k.php", "<?php class Kernel {}"),
            ("a/tests/k.php", "<?php class Kernel {}"),
            ("b/composer.json", "{}"),
            ("b/k.php", "<?php class Kernel {}"),
        ],
        &["a/m.php -> a/src/k.php"],
    );
}

#[test]
fn receivers_resolve_through_types_docblocks_and_traits() {
    let model = "<?php trait Dated { function day() {} }\nclass Line { use Dated; const RATE = 1; public $rate; function cost() {} }\n\
        class Base { function __construct() {} }";
    let order = "<?php class Order extends Base {\n/** @var Line[] */ private $lines;\n\
        function __construct(private ?Line $first) {}\n\
        function total($any) { foreach ($this->lines as $key => $line) { $line->COST(); }\n\
        $this->first?->day(); $any->rate; array_map([$this, 'tax'], []); return Line::RATE + new Base; }\nfunction tax() {} }";
    check_references(
        &[("model.php", model), ("order.php", order)],
        "Order.total",
        &[
            "Order.lines value",
            "Line.cost call inferred",
            "Order.first value",
            "Dated.day call inferred",
            "?.RATE value",
            "Order.tax string",
            "Line type",
            "Line.RATE value",
            "Base call",
            "Base.__construct call",
        ],
    );
}

#[test]
fn definitions_span_their_attributes() {
    let source = "<?php\n#[A]\nenum Suit: int {\n case Up = 1;\n const X = 2, Y = 3;\n #[B]\n static function of() {\n }\n}\n\
        if (true) { function f() {} }\nclass P { public private(set) string $name { get => 'a'; } }";
    check_symbols(
        &[("a.php", source)],
        &[
            "Suit class 2-9",
            "Suit.Up field 4-4",
            "Suit.X field 5-5",
            "Suit.Y field 5-5",
            "Suit.of method 6-8",
            "f function 10-10",
            "P class 11-11",
            "P.name field 11-11",
        ],
    );
}

#[test]
fn deep_and_broken_code_keeps_its_edges() {
    let deep = format!(
        "<?php require {}'x'; {}new A{};",
        "'a' . ".repeat(10_000),
        "fn() => (".repeat(2_000),
        ")".repeat(2_000)
    );
    let broken = "<?php class B { function f() { $x = ; } function g(A $a) {} }";
    check(&[("m.php", &deep), ("n.php", broken), ("a.php", "<?php class A {}")], &["m.php -> a.php", "n.php -> a.php"]);
}

#[test]
fn a_class_is_not_taken_for_a_namespace_of_its_name() {
    let files = [
        ("Cart.php", "<?php namespace App; use App\\Facades\\Shop; Shop::add();"),
        ("Shop.php", "<?php namespace App\\Facades; class Shop extends Base {} class Base {}"),
        ("Other.php", "<?php namespace Shop; new Gone();"),
    ];
    check(&files, &["Cart.php -> Shop.php"]);
    check_outside(&files, &["Other.php: Shop\\Gone not-found"]);
}
