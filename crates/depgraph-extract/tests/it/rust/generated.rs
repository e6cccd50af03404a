//! The functions that a `macro_rules!` makes of the names in a call.

use super::PACKAGE;
use crate::support::{check_references, check_symbols, check_uses, repeated};

const TAKES: &str = "pub struct Cat { age: u8 } pub struct Dog; impl Dog { fn take_age(&self) {} fn feed(&self) {} }
macro_rules! takes(($($field:ident -> $method:ident, $t:ty, $empty:expr);+ $(;)?) => ($(
    impl Cat { #[inline] fn $method(&mut self) -> $t { std::mem::replace(&mut self.$field, $empty) } }
)+));
takes!(age -> take_age, u8, 0; toys -> take_toys, Map<u8, Vec<u8>>, Map::<u8, _>::new(););
";

#[test]
fn a_generated_method_is_found_by_its_receiver_and_its_result_is_unknown() {
    let uses = "fn run(cat: &mut Cat, dog: Dog) {
    cat.take_age(); // uses: Cat.take_age
    dog.take_age(); // uses: Dog.take_age
    cat.take_toys().feed(); // uses: Cat.take_toys ?feed
}";
    check_uses(&[PACKAGE, ("src/lib.rs", &format!("{TAKES}{uses}"))]);
}

#[test]
fn a_generated_method_runs_the_macro_and_the_arguments_of_its_call() {
    check_references(&[PACKAGE, ("src/lib.rs", TAKES)], "Cat.take_age", &["takes call", "takes! value"]);
}

#[test]
fn the_type_may_be_an_argument_and_the_method_come_from_a_further_macro() {
    let source = "pub struct Cat<T>(T); pub struct Dog; impl Dog { fn age(self) {} fn new() {} }
macro_rules! setter {
    ($(#[$doc:meta])* $name:ident: new) => { pub fn $name() -> Self { todo!() } };
    ($(#[$doc:meta])* $name:ident: set) => { $(#[$doc])* pub fn $name<V: Into<u8>>(self, value: V) -> Self { self } };
}
macro_rules! setters {
    ($target:ident, $($(#[$doc:meta])* $name:ident: $how:tt),*) => {
        impl<T> $target<T> { $(setter! { $(#[$doc])* $name: $how })* }
    }
}
setters!(Cat, new: new, #[inline] #[must_use] name: set, age: set);
impl Dog { setter!(name: set); }
fn run(dog: Dog) {
    Cat::new().name(1).age(2); // uses: Cat.new Cat.name Cat.age
    dog.name(1).age(); // uses: Dog.name Dog.age
}";
    check_uses(&[PACKAGE, ("src/lib.rs", source)]);
}

#[test]
fn the_first_rule_that_fits_defines_a_function_that_others_can_import() {
    let made = "macro_rules! make {
    ($value:expr) => {};
    (@second $a:ident $b:ident) => { pub fn $b() {} };
    (@$how:ident $a:ident $b:ident) => { pub fn $a() {} };
}
make!(@second one two);
make!(@first three four);";
    let user = "mod made; use made::*;\nfn run() { two(); three(); } // uses: two three";
    check_uses(&[PACKAGE, ("src/lib.rs", user), ("src/made.rs", made)]);
}

#[test]
fn other_calls_define_no_function() {
    let source = "macro_rules! plain { ($n:ident) => { fn $n() {} fn fixed() {} } }
macro_rules! fitted { ($n:ident) => { impl Tool for Saw { fn $n() {} } } }
macro_rules! endless { ($n:ident) => { endless!($n); endless!($n); } }
plain!(too, many);
fitted!(price);
endless!(never);
fn run() { plain!(local); }";
    let macros = ["plain macro 1-1", "fitted macro 2-2", "endless macro 3-3"];
    let others = ["plain! variable 4-4", "fitted! variable 5-5", "endless! variable 6-6", "run function 7-7"];
    check_symbols(&[PACKAGE, ("src/lib.rs", source)], &[&macros[..], &others].concat());
}

#[test]
fn a_call_that_may_register_code_defines_no_function() {
    for items in [
        "fn $n() {} inventory::submit!($n)",
        "fn $n() {} submit! { $n }",
        "fn $n() {} static HOOK: fn() = $n;",
        "fn $n() {} const _: () = {};",
        "#[ctor] fn $n() {}",
        "#[cfg(test)] fn $n() {}",
    ] {
        let source = format!("macro_rules! hook {{ ($n:ident) => {{ {items} }} }}\nhook!(start);");
        check_symbols(&[PACKAGE, ("src/lib.rs", &source)], &["hook macro 1-1", "hook! variable 2-2"]);
    }
}

#[test]
fn a_call_that_multiplies_is_given_up() {
    let again = repeated(40, |_| format!("grow!({});", "$($t)* ".repeat(40)));
    let source = format!("macro_rules! grow {{ ($($t:tt)*) => {{ {again} }} }}\ngrow!(a b);");
    check_symbols(&[PACKAGE, ("src/lib.rs", &source)], &["grow macro 1-1", "grow! variable 2-2"]);
}
