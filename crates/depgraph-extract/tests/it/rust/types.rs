//! The types of Rust's receivers. Each answer stands beside its line.

use depgraph_core::{Confidence, ReferenceKind, SymbolId, Target, Visibility};

use super::PACKAGE;
use crate::support::{assert_lines, check_uses, graph_with_symbols, symbol_name};

/// Two types with the same members, so that only a receiver's type tells them apart.
const ANIMALS: &str = "pub struct Cat { pub age: u8 }
pub struct Dog { pub age: u8 }
impl Cat { pub fn new() -> Self { Cat { age: 0 } } pub fn feed(&self) {} pub fn len(&self) -> usize { 0 } }
impl Dog { pub fn new() -> Self { Dog { age: 0 } } pub fn feed(&self) {} pub fn rival(&self) -> Cat { Cat::new() } }
";

#[track_caller]
fn check(source: &str) {
    check_uses(&[PACKAGE, ("src/lib.rs", &format!("{ANIMALS}{source}"))]);
}

#[test]
fn type_arguments_pass_through_fields_results_and_aliases() {
    check(
        "struct Pair<A, B = Dog> { left: A, right: B }
impl<A, B> Pair<A, B> {
    fn of(left: A, right: B) -> Self { Pair { left, right } }
    fn swap(self) -> Pair<B, A> { Pair { left: self.right, right: self.left } }
}
type Outcome<T> = std::result::Result<T, Dog>;
struct Wrapper<T>(T, Dog);
fn same<T>(one: T) -> T { one }
fn make<T: Default>() -> T { T::default() }
fn run(pair: Pair<Cat>, full: Pair<Cat, Dog>, outcome: Outcome<Cat>, both: (Cat, Dog)) {
    pair.left.feed(); // uses: Cat.feed
    pair.right.feed(); // uses: Dog.feed
    full.swap().left.feed(); // uses: Dog.feed
    Pair::of(Dog::new(), 1).left.feed(); // uses: Dog.feed
    (Pair { left: Cat::new(), right: 1 }).left.feed(); // uses: Cat.feed
    outcome.unwrap_err().feed(); // uses: Dog.feed
    same(Cat::new()).feed(); // uses: Cat.feed
    make::<Dog>().feed(); // uses: Dog.feed
    Wrapper(Cat::new(), Dog::new()).0.feed(); // uses: Cat.feed
    both.1.feed(); // uses: Dog.feed
}",
    );
}

#[test]
fn closures_and_collections_keep_their_elements() {
    check(
        "use std::collections::HashMap;
fn each<F>(visit: F) where F: Fn(&Dog) + Send {}
fn all<'a>() -> Box<dyn Iterator<Item = Dog> + 'a> { todo!() }
fn run(dogs: &[Dog], by_name: HashMap<String, Vec<Cat>>, make: impl Fn() -> Cat) -> Option<()> {
    dogs.iter().map(|dog| dog.rival()).for_each(|cat| cat.feed()); // uses: Dog.rival Cat.feed
    for (index, dog) in dogs.iter().enumerate() { dog.feed(); } // uses: Dog.feed
    for cat in by_name.values().flatten() { cat.feed(); } // uses: Cat.feed
    by_name.get(\"a\")?[0].feed(); // uses: Cat.feed
    by_name[\"a\"].len(); // uses: !len
    each(|dog| dog.feed()); // uses: Dog.feed
    make().feed(); // uses: Cat.feed
    all().next()?.feed(); // uses: Dog.feed
    let rivals: Vec<_> = dogs.iter().map(Dog::rival).collect();
    rivals[0].feed(); // uses: Cat.feed
    dogs.iter().collect::<Vec<_>>()[0].feed(); // uses: Dog.feed
    let mut later = Vec::new();
    later.push(Cat::new());
    later[0].feed(); // uses: Cat.feed
    let mut by_age = HashMap::new();
    by_age.entry(1).or_insert(Dog::new()).feed(); // uses: Dog.feed
    by_age[&1].feed(); // uses: Dog.feed
    let boxed: Box<dyn Fn(Cat)> = Box::new(|cat| cat.feed()); // uses: Cat.feed
    true.then(Dog::new)?.feed(); // uses: Dog.feed
    let chosen = if dogs.is_empty() { None } else { Some(Dog::new()) };
    chosen?.feed(); // uses: Dog.feed
    None
}",
    );
}

#[test]
fn patterns_bind_the_fields_of_structs_and_variants() {
    check(
        "enum Pet<T> { Pair(Cat, Dog), Boxed { inner: T, next: Box<Self> }, Stray }
struct Home { cat: Cat }
fn run(pet: Pet<Dog>, home: Home, result: Result<Cat, Dog>, dogs: &[Dog]) {
    match pet {
        Pet::Pair(_, dog) => dog.feed(), // uses: Dog.feed Pet.Pair
        Pet::Pair(.., last) => last.feed(), // uses: ?feed
        Pet::Boxed { inner, .. } => inner.feed(), // uses: Dog.feed Pet.Boxed.inner
        Pet::Stray => {} // uses: Pet.Stray
    }
    let Home { cat: ref renamed } = home; // uses: Home.cat
    renamed.feed(); // uses: Cat.feed
    if let Err(dog) = result { dog.feed() } // uses: Dog.feed
    let [first, rest @ ..] = dogs else { return };
    rest[0].feed(); // uses: Dog.feed
    let made = Pet::Boxed { inner: Cat::new(), next: todo!() }; // uses: Pet.Boxed.next
    if let Pet::Boxed { inner, .. } = made { inner.feed() } // uses: Cat.feed
}",
    );
}

#[test]
fn pointers_lead_to_what_they_hold() {
    check(
        "use std::{cell::RefCell, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
struct Leash(Dog);
impl Deref for Leash { type Target = Dog; fn deref(&self) -> &Self::Target { &self.0 } }
struct Change { new: Cat }
fn run(leash: Leash, shared: Arc<Mutex<Cat>>, cell: Rc<RefCell<Vec<Dog>>>, change: Box<Change>, other: web::Data<Cat>) {
    leash.feed(); // uses: Dog.feed
    shared.lock().unwrap().feed(); // uses: Cat.feed
    Arc::clone(&shared).lock().feed(); // uses: Cat.feed
    for dog in cell.borrow().iter() { dog.feed() } // uses: Dog.feed
    cell.borrow()[0].age; // uses: Dog.age
    change.new.feed(); // uses: Change.new Cat.feed
    other.feed(); // uses: ?feed
    other.rival(); // uses: !rival
}",
    );
}

#[test]
fn traits_give_members_and_associated_types() {
    check(
        "trait Groom { fn brush(&self); fn rinse(&self) {} }
trait Shelter { type Guest: Groom; fn guest(&self) -> Self::Guest; }
impl Groom for Cat { fn brush(&self) {} }
impl Groom for str { fn brush(&self) {} }
struct Kennel;
impl Shelter for Kennel { type Guest = Cat; fn guest(&self) -> Cat { Cat::new() } }
impl Iterator for Kennel { type Item = Dog; fn next(&mut self) -> Option<Dog> { None } }
fn visit<S: Shelter>(shelter: S) -> S::Guest {
    shelter.guest().brush(); // uses: Shelter.guest Groom.brush
    todo!()
}
fn run<I>(mut items: I, text: String, path: lib::Path) where I: Iterator<Item = Cat> + Clone {
    visit(Kennel).feed(); // uses: Cat.feed
    Kennel.filter(|dog| dog.age > 1); // uses: Dog.age
    for dog in Kennel { dog.feed() } // uses: Kennel.next Dog.feed
    items.clone().next().unwrap().feed(); // uses: Cat.feed
    <Cat as Groom>::brush(&Cat::new()); // uses: Cat.brush Groom.brush
    text.brush(); // uses: brush
    text.rinse(); // uses: Groom.rinse
}",
    );
}

#[test]
fn operators_and_defaults_call_their_implementations() {
    check(
        "impl std::ops::Add for Dog { type Output = Cat; fn add(self, _: Dog) -> Cat { Cat::new() } }
impl std::ops::Neg for Dog { type Output = Dog; fn neg(self) -> Dog { self } }
impl std::ops::Index<u8> for Dog { type Output = Cat; fn index(&self, _: u8) -> &Cat { todo!() } }
impl PartialEq for Dog { fn eq(&self, _: &Dog) -> bool { true } }
impl Default for Dog { fn default() -> Self { Dog::new() } }
#[derive(Clone, Default, PartialEq)]
struct Home { cat: Option<Cat> }
fn run(a: Dog, b: Dog) {
    (a + b).feed(); // uses: Dog.add Cat.feed
    (-a).feed(); // uses: Dog.neg Dog.feed
    a[0].feed(); // uses: Dog.index Cat.feed
    a != b; // uses: Dog.eq
    1 + 2 == 3; // uses: !add !eq
    Dog { ..Default::default() }; // uses: Dog.default
    Home::default().clone().cat.unwrap().feed(); // uses: !default Cat.feed
}",
    );
}

#[test]
fn the_arguments_of_macros_have_types() {
    check(
        "fn run(dogs: Vec<Dog>) {
    assert_eq!(dogs[0].rival().len(), 1); // uses: Dog.rival Cat.len
    assert_eq!(one(), Cat { age: 1 }); // uses: Cat.age
    assert!(matches!(dogs[0], Dog { age, .. })); // uses: Dog.age
    assert_eq!(Vec::<Dog>::new(), dogs); // uses: !new
    vec![Cat::new()][0].feed(); // uses: Cat.feed
    println!(\"{:?}\", dogs.iter().map(|dog| dog.age)); // uses: Dog.age
}",
    );
}

#[test]
fn what_inference_may_make_the_project_s_matches_by_name() {
    check(
        "use crate::proto::Generated;
mod proto {}
trait Owner { fn pet(&self) -> Cat { Cat::new() } }
impl Owner for lib::Context {}
fn run(text: &str, lock: parking_lot::Mutex<Option<Cat>>, context: lib::Context, generated: Generated) {
    let parsed = toml::from_str(text).unwrap();
    keep(&parsed);
    parsed.feed(); // uses: ?feed
    let (sender, receiver) = channel::unbounded();
    sender.send(Cat::new());
    receiver.recv().unwrap().feed(); // uses: ?feed
    let fallback = Some(text).map(|text| text.parse().unwrap()).unwrap_or(Cat::new());
    fallback.feed(); // uses: ?feed
    let either = if true { text.into() } else { Dog::new() };
    either.feed(); // uses: Dog.feed
    match text.parse() { Ok(Cat { age: 0 }) => {} Ok(other) => other.feed(), _ => {} } // uses: ?feed
    let mut queue = context.queue();
    queue.push(Cat::new());
    queue.pop().feed(); // uses: ?feed
    let mut map = indexmap::IndexMap::new();
    map.entry(1).or_insert(Cat::new());
    map.first().unwrap().feed(); // uses: ?feed
    let topic = bus::Topic::new();
    let listener = topic.subscribe();
    topic.send(Cat::new());
    listener.recv().feed(); // uses: ?feed
    let (writer, reader) = ring::split();
    writer.push(Cat::new());
    reader.pop().feed(); // uses: ?feed
    CatBuilder::default().build().unwrap().feed(); // uses: ?feed
    generated.inner().feed(); // uses: ?feed
    context.pet().feed(); // uses: ?feed
    text.chars().map(|_| Dog::new()).last().unwrap().feed(); // uses: Dog.feed
    text.parse::<Cat>().unwrap().feed(); // uses: Cat.feed
    lock.lock().take().unwrap().feed(); // uses: Cat.feed
}",
    );
}

#[test]
fn what_a_library_makes_of_its_own_values_is_its_own() {
    check(
        "use regex::Regex;
fn run(text: &str, regex: Regex, tree: syntax::Tree) {
    Regex::builder().size(1).build(text).unwrap().len(); // uses: !len
    regex.find(text).map(|found| found.len()); // uses: !len
    let found = regex.find(text);
    found.range().len(); // uses: !len
    if let syntax::Kind::List(items) = tree.kind() { items.first().len(); } // uses: !len
    let input = regex::Input::new(text);
    regex.find(input).len(); // uses: !len
    for word in std::env::args() { word.len(); } // uses: !len
}",
    );
}

#[test]
fn a_trait_that_a_macro_implements_may_be_any_type_s() {
    let source = "trait Width { fn width(&self) -> u8 { 0 } }
macro_rules! wide { ($t:ty) => { impl Width for $t {} } }
fn run(number: u16) { number.width(); } // uses: Width.width";
    check_uses(&[PACKAGE, ("src/lib.rs", source)]);
}

#[test]
fn a_literal_gives_the_fields_that_a_build_may_leave_out() {
    let source = "struct Point { x: u8, y: u8 } fn run(y: u8) { Point { #[cfg(unix)] x: 1, #[cfg(unix)] y }; }";
    let graph = graph_with_symbols(&[PACKAGE, ("src/lib.rs", source)]);
    let literal = graph.symbols().unwrap().references().iter().find_map(|one| one.arguments.as_ref()).unwrap();
    assert_eq!((&*literal.keywords, literal.open), (&["x".into(), "y".into()][..], false));
}

#[test]
fn definitions_say_who_may_use_them_and_what_they_require() {
    let source = "#[derive(Clone)]
pub struct Point { pub x: u8, pub(crate) y: u8, #[cfg(test)] z: u8 }
enum Stroke { Dot(u8), Line { to: Point }, Lift }
pub trait Tool { fn price(&self); fn name(&self) {} }
impl Tool for Point { fn price(&self) {} }
impl std::fmt::Display for Point {}";
    let graph = graph_with_symbols(&[PACKAGE, ("src/lib.rs", source)]);
    let symbols = graph.symbols().unwrap();
    let names = |test: &dyn Fn(&depgraph_core::Symbol) -> bool| -> Vec<String> {
        let ids = (0..symbols.all().len()).map(SymbolId::new);
        ids.filter(|&id| test(symbols.get(id))).map(|id| symbol_name(&graph, id)).collect()
    };
    assert_lines(names(&|one| one.visibility == Visibility::Private), &["Point.z", "Stroke"]);
    assert_lines(names(&|one| one.visibility == Visibility::Module), &["Point.y"]);
    assert_lines(names(&|one| one.required), &["Point.x", "Point.y", "Stroke.Line.to", "Tool.price"]);
    assert_lines(names(&|one| one.variant), &["Stroke.Dot", "Stroke.Lift", "Stroke.Line"]);
    assert_lines(names(&|one| one.foreign_bases == ["Clone".into(), "Display".into()]), &["Point"]);
    let inheriting = symbols.references().iter().filter(|one| one.kind == ReferenceKind::Inheritance);
    let heirs = inheriting.filter(|one| matches!(one.to, Target::Symbol(_))).map(|one| symbol_name(&graph, one.from));
    assert_lines(heirs, &["Point"]);
}

#[test]
fn a_call_through_a_foreign_trait_runs_the_method_of_its_first_argument() {
    check(
        "impl std::fmt::Display for Cat { fn fmt(&self, f: &mut Formatter) {} }
impl std::fmt::Debug for Dog { fn fmt(&self, f: &mut Formatter) {} }
fn show(cat: &Cat, dog: Dog, f: &mut Formatter) {
    std::fmt::Display::fmt(cat, f); // uses: Cat.fmt
    std::fmt::Display::fmt(&dog.rival(), f); // uses: Cat.fmt
    std::fmt::Display::fmt(&dog, f); // uses: !fmt
}",
    );
}

#[test]
fn the_file_of_a_type_refers_to_the_macro_calls_that_may_add_to_it() {
    let graph = graph_with_symbols(&[
        PACKAGE,
        ("src/lib.rs", "#[macro_use] mod macros; pub mod cat; pub mod dog; mod idle; mod takes; mod feeds;"),
        ("src/cat.rs", "pub struct Cat;"),
        ("src/dog.rs", "pub struct Dog;"),
        ("src/idle.rs", "pub struct Idle;"),
        (
            "src/macros.rs",
            "macro_rules! for_cat { ($m:ident) => { impl crate::cat::Cat { fn $m(&self) {} } } }
macro_rules! takes { ($m:ident) => { for_cat!($m); } }
macro_rules! feeds { ($t:ty) => { impl $t { fn feed(&self) {} } } }",
        ),
        ("src/takes.rs", "use crate::idle::Idle; takes!(take_age);"),
        ("src/feeds.rs", "use crate::dog::Dog; feeds!(Dog);"),
        ("examples/other.rs", "macro_rules! show { ($t:ty) => {} } use app::dog::Dog; show!(Dog);"),
    ]);
    let symbols = graph.symbols().unwrap();
    let path = |id: SymbolId| &graph.file(symbols.get(id).file).path;
    let by_name = symbols.references().iter().filter(|one| one.confidence == Confidence::Name);
    let links = by_name.filter_map(|one| match one.to {
        Target::Symbol(to) => Some(format!("{} -> {}", path(one.from), path(to))),
        _ => None,
    });
    assert_lines(links, &["src/cat.rs -> src/takes.rs", "src/dog.rs -> src/feeds.rs"]);
}
