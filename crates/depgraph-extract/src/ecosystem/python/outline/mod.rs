//! The outline of a Python file.

mod signs;
mod statements;
mod uses;

use std::ops::Range;

use crate::outline::nodes::{Reading, children, span};
use crate::outline::script::Script;
use crate::outline::{Clue, Outliner};
use crate::syntax::SyntaxNode;

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner {
    statements: statements::read,
    signs: signs::note,
    clues: |clue| match clue {
        Clue::Patch => &["patch", "setattr", "delattr", "spy"],
        Clue::ComputedModule => &["sys.modules", "import_module(", "__import__("],
        Clue::Mock => &[],
        Clue::ModuleRead => &["__module__", "getmodule", "getfile", "getsourcefile"],
        Clue::AnnotationRead => &signs::ANNOTATION_READERS,
    },
    mock_makers: &["AsyncMock", "MagicMock", "Mock", "autospec", "create_autospec", "return_value"],
    receiver_is_first_parameter: true,
    ..Outliner::DEFAULT
};

const SCRIPT: Script = Script {
    members: &["attribute"],
    item: "subscript",
    calls: &["call"],
    arguments: &["argument_list", "keyword_argument"],
    wrappers: &["parenthesized_expression"],
    actions: &["with_statement", "raise_statement"],
    stores,
    set_up_by: |_, _| None,
    is_marked_pure: |_, _| false,
    enter: uses::enter,
    pure: "Decimal Enum Fraction NamedTuple NewType OrderedDict ParamSpec Path TypeVar TypeVarTuple TypedDict \
        abstractmethod asynccontextmanager auto bytes cache cached_property cast classmethod compile contextmanager \
        dataclass defaultdict deleter deque dict field final float format frozenset getLogger int join len list \
        lru_cache namedtuple object overload override partial property range runtime_checkable set setter sorted split \
        staticmethod str timedelta total_ordering tuple type unique wraps",
    mutators: "add append clear discard extend insert pop remove set setdefault sort update",
    own_objects: &[],
};

fn stores(node: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    match node.kind() {
        "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
            node.child_by_field_name("left").into_iter().collect()
        }
        "delete_statement" | "as_pattern_target" => children(node),
        _ => Vec::new(),
    }
}

/// The inside of a string that has nothing computed in it.
fn string_content(node: SyntaxNode) -> Option<Range<u32>> {
    match children(node)[..] {
        [_, content, _] if node.kind() == "string" && content.kind() == "string_content" => Some(span(content)),
        _ => None,
    }
}

/// For the `globals()` in `"{a} {b}".format(**globals())`, each name that the text may ask for, with its offset.
fn formatted_globals<'t>(
    reading: &Reading<'t>,
    call: SyntaxNode,
    around: &[SyntaxNode],
) -> Option<Vec<(u32, &'t str)>> {
    let [.., outer, _, splat] = *around else { return None };
    let is_spread = splat.kind() == "dictionary_splat" && reading.of(call) == "globals()";
    let (text, method) = SCRIPT.member(SCRIPT.callee(outer).filter(|_| is_spread)?)?;
    let text = SCRIPT.unwrapped(text);
    let words = reading.words(&span(text)).filter(|&(at, _)| reading.slice(&(0..at)).ends_with('{'));
    let parts = if text.kind() == "concatenated_string" { children(text) } else { vec![text] };
    let is_literal = parts.into_iter().all(|part| string_content(part).is_some());
    (is_literal && reading.of(method) == "format").then(|| words.collect())
}

/// The arguments of a call, in order.
fn arguments(call: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    call.child_by_field_name("arguments").map(children).unwrap_or_default()
}
