//! What names say of a call, in any language's case style.

use depgraph_core::identifier_words;

use crate::language::{Profile, QUERY_METHODS};
use crate::text::{first_part, is_listed};

/// Methods of strings, collections, iterators, streams, promises and options, in lower case with no underscores.
const LIBRARY: &str = "all andthen any append apply asref asstr at await bind borrow call catch charat chars clone \
    cloned collect compact compareto concat contains copied copy count decode distinct each encode endswith entries enumerate \
    equals every exec expect fill filter filtermap finally find findfirst first flat flatmap flatten fold foreach \
    format get getcause getclass getordefault gettime group groupby has hashcode includes indexof insert intoiter isempty isnone ispresent \
    issome items iter iterator itermut join keys last len length lock lower lstrip map maperr match max min ok okor \
    orelse orelsethrow parse pipe pop push read reduce reject replace replaceall rev reverse rstrip select set shift \
    size skip slice some sort sorted split splitlines startswith stream strip substring sum take test then toarray \
    tolist tolowercase toowned tos tostring touppercase trim uniq unwrap unwrapor upper values where write";

/// Types that hold values for others, even where a project has its own.
const CONTAINERS: &str = "Array Either Future Iter Iterable Iterator List Map Maybe Observable Option Optional Promise \
    Result Seq Sequence Set Stream String Vec";

/// First parts of the names of calls that configure their receiver.
const CONFIGURES: &str = "add and append builder configure disable enable filter having join limit offset on or select \
    set then use when where with without";

/// First parts of the names of calls that make a new value.
const MAKES: &str = "as build clone compile convert copy create execute format from into iter make new of parse to try unwrap \
    wrap";

/// Whole names, in lower case with no underscores, of calls that only convert, copy, compare or measure a value.
const CONVERSIONS: &str = "clone compareto copy count dup empty equals hashcode inspect isempty iter iterator itermut \
    len length size stream string valueof";

const NAVIGATION: &str = "child first last left next owner parent prev previous right root";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It hands out an object that its receiver knows.
    Step,
    /// It gives a builder, for the next call to go on with.
    Fluent,
    /// It makes something new.
    Makes,
}

pub(super) fn meaning(name: &str) -> Meaning {
    match first_part(name) {
        verb if is_listed(CONFIGURES, &verb) || (is_listed(QUERY_METHODS, name) && name != "query") => Meaning::Fluent,
        verb if is_listed(MAKES, &verb) => Meaning::Makes,
        _ => Meaning::Step,
    }
}

pub(super) fn is_getter(name: &str) -> bool {
    first_part(name) == "get" && identifier_words(name).len() > 1
}

/// Whether the name promises an object that already exists.
pub(super) fn hands_out(name: &str) -> bool {
    is_getter(name) || is_listed(NAVIGATION, &first_part(name))
}

/// Whether a call tells nothing of what its receiver is made of.
pub(super) fn is_conversion(name: &str) -> bool {
    (is_listed("as into to", &first_part(name)) && identifier_words(name).len() > 1)
        || is_listed(CONVERSIONS, &folded(name))
}

/// Whether the name is like `inverted` or `sorted`, which give a changed copy.
pub(super) fn is_participle(name: &str) -> bool {
    identifier_words(name).len() == 1 && name.ends_with("ed") && !name.ends_with("eed")
}

fn folded(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

pub(super) fn is_library_method(name: &str) -> bool {
    is_listed(LIBRARY, &folded(name))
}

pub(super) fn is_container(type_name: &str) -> bool {
    is_listed(CONTAINERS, type_name)
}

pub(super) fn is_builder(type_name: &str) -> bool {
    ["Builder", "Query", "QuerySet"].iter().any(|ending| type_name.ends_with(ending))
}

/// Whether calls on a library's objects look like a query, or like a builder from start to finish.
pub(super) fn is_foreign_builder<'n>(profile: &Profile, names: impl Iterator<Item = &'n str> + Clone) -> bool {
    let is_query = |name: &str| profile.calls.query_methods.iter().any(|list| is_listed(list, name));
    names.clone().any(is_query) || names.last().is_some_and(|last| last.eq_ignore_ascii_case("build"))
}
