//! The types of receivers and arguments in C and C++. Each answer stands beside its line.

use depgraph_core::{SymbolId, Target, Visibility};

use crate::support::{assert_lines, check_references, check_uses, graph_with_symbols, symbol_name};

/// Two types with the same members, so that only a receiver's type tells them apart.
const ANIMALS: &str = "struct Cat { Cat(); Cat(int age); void feed(); int size(); void reset(); int age; };
struct Dog { void feed(); Cat *rival(); int age; };
";

#[track_caller]
fn check(source: &str) {
    check_uses(&[("animals.hpp", ANIMALS), ("use.cpp", &format!("#include \"animals.hpp\"\n{source}\n"))]);
}

#[test]
fn template_arguments_pass_through_members_bases_and_aliases() {
    check(
        "template <class A, int N, class B = Dog> struct Pair { A left; B right; A &first(); };
template <class A, int N, class B> A &Pair<A, N, B>::first() { return left; } // uses: Pair.left
struct Kennel : Pair<Dog, 1, Cat> { void run(); };
void Kennel::run() { right.feed(); } // uses: Cat.feed
template <class T> using Twins = Pair<T, 2, T>;
template <class T> T *same(T *one);
template <class T> T make();
template <class T> void serve(T one) { one.feed(); } // uses: ?feed
void run(Pair<Cat, 0> pair, Kennel *kennel, Twins<Dog> twins, Dog dog) {
    pair.left.feed(); // uses: Cat.feed
    pair.right.feed(); // uses: Dog.feed
    kennel->first().feed(); // uses: Dog.feed
    twins.right.feed(); // uses: Dog.feed
    same(&dog)->feed(); // uses: Dog.feed
    make<Cat>().feed(); // uses: Cat.feed
    decltype(dog) other;
    other.feed(); // uses: Dog.feed
}",
    );
}

#[test]
fn an_arrow_goes_through_smart_pointers_and_a_dot_does_not() {
    check(
        "template <class T> class Ref { public: T *operator->(); void drop(); };
void run(std::unique_ptr<Cat> cat, std::weak_ptr<Dog> weak, Ref<Dog> ref, Ref<Dog> *raw, QPointer<Cat> other, Dog *dogs) {
    cat->reset(); // uses: Cat.reset
    cat.reset(); // uses: !reset
    (*cat).feed(); // uses: Cat.feed
    cat.get()->feed(); // uses: Cat.feed
    weak.lock()->rival()->feed(); // uses: Dog.rival Cat.feed
    ref->feed(); // uses: Dog.feed Ref.operator->
    raw->drop(); // uses: Ref.drop
    other->feed(); // uses: Cat.feed ?feed
    dogs[1].feed(); // uses: Dog.feed
    (dogs + 1)->feed(); // uses: Dog.feed
    std::make_shared<Cat>(1)->feed(); // uses: Cat Cat.Cat Cat.feed
    static_cast<Dog *>(pointer())->feed(); // uses: Dog.feed
}",
    );
}

#[test]
fn containers_iterators_and_lambdas_keep_their_elements() {
    check(
        "struct Litter { Cat *begin(); };
typedef std::list<Dog> Dogs;
void run(std::vector<std::unique_ptr<Cat>> cats, std::map<Cat *, Dog> rivals, std::function<Dog(int)> make, Litter litter) {
    cats.size(); // uses: !size
    cats.back()->size(); // uses: Cat.size
    for (const auto &[cat, dog] : rivals) {
        cat->feed(); // uses: Cat.feed
        dog.feed(); // uses: Dog.feed
    }
    rivals.find(nullptr)->second.feed(); // uses: Dog.feed
    for (std::map<Cat *, Dog>::iterator it = rivals.begin(); it != rivals.end(); ++it) it->first->feed(); // uses: Cat.feed
    std::sort(cats.begin(), cats.end(), [](auto &a, auto &b) { return b->age; }); // uses: Cat.age
    make(1).feed(); // uses: Dog.feed
    auto local = [] { return Dog(); };
    local().feed(); // uses: Dog.feed
    for (auto &kitten : litter) kitten.feed(); // uses: Litter.begin Cat.feed
    std::move(cats)[0]->feed(); // uses: Cat.feed
    std::vector<Cat> all;
    all.emplace_back(1); // uses: Cat Cat.Cat
    Dogs::iterator unknown;
    unknown->feed(); // uses: ?feed
}",
    );
}

#[test]
fn operators_call_their_methods() {
    check(
        "struct Pack { Cat operator+(int); Dog &operator[](int); Cat operator()(); bool operator == (Pack); Dog operator*(int); };
void run(Pack pack) {
    (pack + 1).feed(); // uses: Pack.operator+ Cat.feed
    pack[0].feed(); // uses: Pack.operator[] Dog.feed
    pack().feed(); // uses: Pack.operator() Cat.feed
    (pack * 2).feed(); // uses: Pack.operator* Dog.feed
}",
    );
}

#[test]
fn overloads_are_chosen_by_count_and_then_by_exact_types() {
    let source = "struct Cat {}; struct Dog {}; struct Name { Name(const char *); };
void pet(Cat &);
void pet(const Dog &);
void pet(int);
void pet(Name);
void pet(Cat, Dog other = Dog());
template <class T> void keep(T &&);
void keep(const Cat &);
void run(Cat cat, Dog dog) {
    pet(dog);
    pet(cat, dog);
    pet(1);
    pet(\"tom\");
    keep(cat);
}";
    let graph = graph_with_symbols(&[("a.cpp", source)]);
    let symbols = graph.symbols().unwrap();
    let called = |line: u32| -> Vec<u32> {
        let targets = symbols.references().iter().filter(|one| one.line == line).filter_map(|one| match one.to {
            Target::Symbol(id) => Some(symbols.get(id).line),
            _ => None,
        });
        targets.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    };
    assert_eq!([10, 11, 12].map(called), [vec![3], vec![6], vec![4]]);
    // A conversion may make any of them fit, and a template may fit better.
    assert_eq!([13, 14].map(called), [vec![2, 3, 4, 5, 6], vec![7, 8]]);
}

#[test]
fn constructions_use_constructors() {
    check(
        "struct Kitten : Cat { Kitten() : Cat(1) {} }; // uses: Cat Cat.Cat
void run() {
    Cat a(1); // uses: Cat Cat.Cat
    Cat b{1}; // uses: Cat Cat.Cat
    (new Cat)->feed(); // uses: Cat Cat.Cat Cat.feed
    Cat{1}.feed(); // uses: Cat Cat.Cat Cat.feed
}",
    );
}

#[test]
fn designators_name_the_fields_of_what_is_initialized() {
    let source = "struct inner { int size; };
struct outer { int size; struct inner part; };
void release(int *);
struct outer one = { .size = 1 }; // uses: outer.size
struct outer two = { .part = { .size = 1 } }; // uses: outer.part inner.size
struct outer all[] = { { .part.size = 1 } }; // uses: inner.size
struct inner some[] = { [1] = { .size = 1 } }; // uses: inner.size
int run(void) {
    int held __attribute__((cleanup(release))) = 1; // uses: release
    return all->size; // uses: outer.size
}";
    check_uses(&[("a.c", source)]);
}

#[test]
fn an_included_list_uses_what_it_names() {
    let files = [
        ("verbs.h", "int jump(void);"),
        ("verbs.def", "VERB(jump) /* not run */"),
        (
            "shell.c",
            "#include \"verbs.h\"\nint run(void);\n#define VERB(f) f,\nvoid *table[] = {\n#include \"verbs.def\"\n};",
        ),
    ];
    check_references(&files, "table", &["VERB value inferred", "jump value inferred"]);
}

#[test]
fn members_say_who_may_use_them_and_what_they_require() {
    let source =
        "class A { int own; protected: int heirs; public: virtual int must() const = 0; virtual int may(int a = 0); };
class B { friend class A; int shared; };
enum class Tone { Low };";
    let graph = graph_with_symbols(&[("a.hpp", source)]);
    let symbols = graph.symbols().unwrap();
    let names = |test: &dyn Fn(&depgraph_core::Symbol) -> bool| -> Vec<String> {
        let ids = (0..symbols.all().len()).map(SymbolId::new);
        ids.filter(|&id| test(symbols.get(id))).map(|id| symbol_name(&graph, id)).collect()
    };
    assert_lines(names(&|one| one.visibility == Visibility::Private), &["A.own"]);
    assert_lines(names(&|one| one.visibility == Visibility::Protected), &["A.heirs"]);
    assert_lines(names(&|one| one.required), &["A.must"]);
    assert_lines(names(&|one| one.variant), &["Tone.Low"]);
}
