//! The types of Go's receivers. Each answer stands beside its line.

use super::MODULE;
use crate::support::check_uses;

/// Two types with the same members, so that only a receiver's type tells them apart.
const ANIMALS: &str = "package p
type Cat struct{ Age int }
type Dog struct{ Age int }
func (c *Cat) Feed() {}
func (c *Cat) Close() error { return nil }
func (d *Dog) Feed() {}
func (d *Dog) Rival() (*Cat, *Dog, error) { return nil, nil, nil }
";

#[track_caller]
fn check(source: &str) {
    check_uses(&[MODULE, ("animals.go", ANIMALS), ("use.go", &format!("package p\n{source}\n"))]);
}

#[test]
fn every_result_and_range_variable_has_its_type() {
    check(
        "type Dogs []*Dog
type byAge Dogs
func run(dog Dog, rivals map[*Cat]Dog, queue chan Cat, sorted byAge, x any) {
    cat, other, _ := dog.Rival()
    cat.Feed() // uses: Cat.Feed
    other.Feed() // uses: Dog.Feed
    for key, value := range rivals {
        key.Feed() // uses: Cat.Feed
        value.Feed() // uses: Dog.Feed
    }
    for next := range queue { next.Feed() } // uses: Cat.Feed
    if found, ok := rivals[cat]; ok { found.Feed() } // uses: Dog.Feed
    sorted[0].Feed() // uses: Dog.Feed
    switch v := x.(type) {
    case *Cat: v.Feed() // uses: Cat.Feed
    case interface{ Feed() }: v.Feed() // uses: ?Feed
    }
}",
    );
}

#[test]
fn functions_are_values() {
    check(
        "type Maker func(name string) (a, b *Dog)
type Shop struct{ next func() *Cat }
func run(make Maker, shop Shop, dog *Dog) {
    _, second := make(\"\")
    second.Feed() // uses: Dog.Feed
    shop.next().Feed() // uses: Cat.Feed
    local := func() Dog { return Dog{} }
    local().Feed() // uses: Dog.Feed
    method := dog.Rival // uses: Dog.Rival
    cat, _, _ := method()
    cat.Feed() // uses: Cat.Feed
    (*Dog).Feed(dog) // uses: Dog.Feed
}",
    );
}

#[test]
fn type_arguments_pass_through_methods_and_embedding() {
    check(
        "import (\"maps\"; \"slices\"; \"sync/atomic\")
type Stack[T any] struct{ items []T }
func (s *Stack[E]) Pop() E { return s.items[0] }
type Kennel struct{ Stack[Dog] }
type Feeder interface{ Feed() }
func First[T any](all []T) T { return all[0] }
func Zero[T any](size int) (zero T) { return }
func Serve[T Feeder](one T) { one.Feed() } // uses: Feeder.Feed
func run(cats Stack[*Cat], kennel Kennel, dogs []Dog, byName map[string]*Cat, current atomic.Pointer[Dog]) {
    cats.Pop().Feed() // uses: Stack.Pop Cat.Feed
    kennel.Pop().Feed() // uses: Stack.Pop Dog.Feed
    First(dogs).Feed() // uses: Dog.Feed
    Zero[*Cat](1).Feed() // uses: Cat.Feed
    slices.Clone(dogs)[0].Feed() // uses: Dog.Feed
    for cat := range maps.Values(byName) { cat.Feed() } // uses: Cat.Feed
    current.Load().Feed() // uses: Dog.Feed
}",
    );
}

#[test]
fn the_fields_of_literals_and_unnamed_structs_are_definitions() {
    check(
        "func run() {
    _ = []Cat{{Age: 1}} // uses: Cat.Age
    _ = map[Dog]int{{Age: 1}: 2} // uses: Dog.Age
    for _, test := range []struct{ pet *Dog; Age int }{{pet: nil}} {
        test.pet.Feed() // uses: run.pet Dog.Feed
        _ = test.Age // uses: run.Age
    }
}",
    );
}

#[test]
fn a_library_gives_the_project_s_values_only_if_some_went_in() {
    check(
        "import (\"os\"; \"github.com/samber/lo\"; \"ex.test/cache\")
type Log struct{ *os.File }
type Client struct{ cache.Conn }
func run(cats []*Cat, log Log, client Client) {
    file, _ := os.Open(\"a\")
    file.Close() // uses: !Close
    log.Close() // uses: !Close
    client.Close() // uses: ?Close
    conn, _ := cache.Dial(\"a\")
    conn.Close() // uses: !Close
    lo.Sample(cats).Feed() // uses: ?Feed
    pool, _ := cache.New[string, *Cat](1)
    pool.Get(\"a\").Feed() // uses: ?Feed
}",
    );
}
