//! Code that gives a type or a module members which no definition shows, or says what a member must fit.

use depgraph_core::context::SignKind;
use depgraph_core::traits::{Checking, Overload, Provider, Structural, Traits};

use super::place::{Place, named_children};
use super::{Notes, has_any, is_listed, is_word_character, quoted_words, words};
use crate::ecosystem::Words;
use crate::syntax::{Part, SyntaxNode};

/// Calls that define the name which they are given as a string or a symbol.
static DEFINERS: Words = Words::new(
    "alias_method autoload class_alias const_set def_delegator def_delegators define defineProperty define_method
     delegate setattr",
);

pub(super) fn read_file(traits: &Traits, parts: &[Part], text: &str, notes: &mut Notes) {
    let is_module = |part: &Part| {
        let statements = named_children(part.tree.root());
        statements.iter().any(|statement| matches!(statement.kind(), "import_statement" | "export_statement"))
    };
    let is_script = || !parts.iter().any(is_module) && !has_any(text, "exports require");
    if traits.members.providers.contains(&Provider::GlobalScript) && is_script() {
        notes.sign(0, SignKind::GlobalScript);
    }
}

pub(super) fn read(traits: &Traits, place: &Place, notes: &mut Notes) {
    let mut sign = |kind| notes.sign(place.range().start, kind);
    if traits.members.providers.contains(&Provider::IndexSignature) && is_index_of_named_type(place) {
        sign(SignKind::AnyMember);
    }
    let Some(word) = place.word() else { return };
    for provider in traits.members.providers {
        provided(provider, word, place).into_iter().for_each(&mut sign);
    }
    traits.calls.overloads.iter().filter_map(|overload| overloaded(overload, word, place)).for_each(&mut sign);

    let is_keyword = !place.node().is_named() || place.kind().ends_with("modifier");
    let is_marker = word == "Override" && place.ancestors().take(2).any(is_annotation);
    if is_marker || (word == "override" && (is_keyword || place.before().ends_with('@'))) {
        sign(SignKind::Overrides);
    } else if (word == "FunctionalInterface" && place.before().ends_with('@'))
        || (word == "fun" && place.after().starts_with(" interface "))
    {
        sign(SignKind::SingleMethod);
    } else if matches!(word, "ABC" | "ABCMeta" | "Protocol")
        && matches!(place.statement().kind(), "class_definition" | "decorated_definition")
    {
        sign(SignKind::AbstractBase);
    } else if let Some(kind) = (traits.conformance.structural == Structural::Always).then(|| loosening(place)).flatten()
    {
        sign(kind);
    } else if is_asked_of_base(place) {
        sign(SignKind::AskedOfBase);
    } else if word == "friend" && is_keyword {
        sign(SignKind::Friend);
    } else if traits.failures.checking == Checking::RunTime && DEFINERS.contains(word) {
        let arguments = place.arguments().map_or("", |list| place.text_of(list));
        let symbols = arguments.split(':').skip(1).filter_map(|rest| rest.split([',', ')', ' ', '\n']).next());
        for name in quoted_words(arguments).chain(symbols) {
            sign(SignKind::Defines(name.into()));
        }
    }
}

/// One in the type of a member or a parameter says nothing of the type that declares those.
fn is_index_of_named_type(place: &Place) -> bool {
    let is_inside_member = |node: SyntaxNode| matches!(node.kind(), "type_annotation" | "type_parameters");
    place.kind() == "index_signature"
        && (place.parent_kind() != "object_type" || !place.ancestors().any(is_inside_member))
}

/// How the type that is named here is loosened, if it is.
fn loosening(place: &Place) -> Option<SignKind> {
    let loosens = |node: SyntaxNode| match node.kind() {
        "type_arguments" => {
            let generic = place.slice(0..place.range_of(node).start).rsplit(|it| !is_word_character(it)).next()?;
            is_listed("Omit Partial Pick", generic).then_some(SignKind::Loosened)
        }
        "index_signature" => may_pass_for_source(place, node).then_some(SignKind::Remapped),
        _ => None,
    };
    let around = place.ancestors().take(if place.kind() == "type_identifier" { 6 } else { 0 });
    around.filter_map(loosens).max_by_key(|sign| *sign == SignKind::Remapped)
}

/// Whether `signature` maps a type to optional keys, in a way that leaves the linker with more than is asked for.
fn may_pass_for_source(place: &Place, signature: SyntaxNode) -> bool {
    let Some((head, held)) = place.text_of(signature).split_once("?:") else { return false };
    let Some((_, source)) = head.split_once(" in keyof ").filter(|_| !head.ends_with('-')) else { return false };
    let source = source.trim_end_matches([']', '+']);
    // It is taken for a copy, whose members are whole.
    if let Some((_, rest)) = held.trim().strip_prefix(source).and_then(|index| index.strip_prefix('[')?.split_once(']'))
    {
        return !matches!(rest.trim(), "" | "| undefined");
    }
    // It is one choice of a type, and its source is another.
    let is_choice = |node: &SyntaxNode| matches!(node.kind(), "conditional_type" | "parenthesized_type" | "union_type");
    let mut pending: Vec<SyntaxNode> = place.ancestors().filter(is_choice).last().into_iter().collect();
    while let Some(node) = pending.pop() {
        if is_choice(&node) {
            let tested = if node.kind() == "conditional_type" { 2 } else { 0 };
            pending.extend(named_children(node).into_iter().skip(tested));
        } else if place.text_of(node) == source {
            return true;
        }
    }
    false
}

fn is_asked_of_base(place: &Place) -> bool {
    let own = ["super.", "super().", "parent::"].iter().find_map(|base| place.before().strip_suffix(base));
    let is_keyword =
        || place.ancestors().next().and_then(|access| access.children().next()).is_some_and(|it| it.kind() == "base");
    own.is_some_and(|before| !before.ends_with(is_word_character))
        || (place.before().ends_with("base.") && is_keyword())
}

/// Whether it is the name of a declaration in a `declare global`.
fn is_declared_global(place: &Place) -> bool {
    let name = || place.ancestors().next()?.child_by_field_name("name");
    let is_global =
        |node: SyntaxNode| node.kind() == "ambient_declaration" && place.text_of(node).starts_with("declare global");
    place.ancestors().take(6).any(is_global) && name() == Some(place.node())
}

fn is_annotation(node: SyntaxNode) -> bool {
    matches!(node.kind(), "annotation" | "marker_annotation" | "attribute_group" | "attribute_list")
}

/// What `word` shows of this kind of provider.
fn provided(provider: &Provider, word: &str, place: &Place) -> Vec<SignKind> {
    let (before, after) = (place.before(), place.after());
    let starts = |code: &str| code.strip_prefix(word).is_some_and(|rest| after.starts_with(rest));
    let kind = match *provider {
        Provider::AnyMember(code) if starts(code) => SignKind::AnyMember,
        Provider::AnyMethod(code) if starts(code) => SignKind::AnyMethod,
        Provider::CopiedAttributes if copies_names(word, place) => SignKind::AnyMember,
        Provider::Assignment if assigns_to_other_object(place) => SignKind::Assigns(word.into()),
        Provider::GlobalScript if is_declared_global(place) => SignKind::Defines(word.into()),
        Provider::GeneratedAccessors(names) if is_annotation_in(names, word, before) => SignKind::Accessors,
        Provider::Delegation if word == "by" && place.parent_kind() == "explicit_delegation" => SignKind::AnyMember,
        Provider::DataClass if starts("data class ") => SignKind::DataClass,
        Provider::ComputedGlobals if starts("globals().update(") || starts("setattr(sys.modules[") => {
            SignKind::ComputedGlobals
        }
        Provider::ComputedGlobals if starts("globals()[") && is_assigned(place) => SignKind::ComputedGlobals,
        Provider::CatchAll { others, .. } if is_listed(others, word) => return Vec::from_iter(answered_names(place)),
        Provider::DerivedInterface(_) if word == "derive" => return derived(place),
        Provider::DerivedInterface(_) if word == "impl" && place.parent_kind() == "token_tree" => {
            return Vec::from_iter(implemented_by_macro(place));
        }
        Provider::DerivedInterface(_) if word == "impl" => return implemented(place).map_or_else(Vec::new, Vec::from),
        _ => return Vec::new(),
    };
    vec![kind]
}

fn overloaded(overload: &Overload, word: &str, place: &Place) -> Option<SignKind> {
    let before = place.before();
    match *overload {
        Overload::GeneratedConstructors(names) if is_annotation_in(names, word, before) => Some(SignKind::Constructors),
        Overload::Extension if word == "this" && before.ends_with('(') && place.after().starts_with(' ') => {
            Some(SignKind::Extension)
        }
        Overload::Unhidden if before.ends_with("::") && place.after().starts_with(';') => {
            Some(SignKind::Unhides(word.into()))
        }
        _ => None,
    }
}

fn is_annotation_in(names: &str, word: &str, before: &str) -> bool {
    (before.ends_with('@') || before.ends_with("@lombok.")) && is_listed(names, word)
}

/// Whether Python copies a collection of names onto its object.
fn copies_names(word: &str, place: &Place) -> bool {
    let is_computed = || place.after().strip_prefix("(self, ").is_some_and(|rest| !rest.starts_with(['"', '\'']));
    match word {
        "self" => place.after().starts_with(".__dict__.update("),
        "setattr" => is_computed() && place.ancestors().any(|node| node.kind() == "for_statement"),
        _ => false,
    }
}

fn is_assigned(place: &Place) -> bool {
    let targets = place.ancestors().take(3).filter_map(|node| node.child_by_field_name("left"));
    targets.into_iter().any(|target| target.start_byte() == place.node().start_byte())
}

fn assigns_to_other_object(place: &Place) -> bool {
    let (before, after) = (place.before(), place.after().trim_start_matches(' '));
    let is_own = ["self.", "this.", "cls.", "exports."].iter().any(|own| before.ends_with(own));
    before.ends_with('.') && !is_own && after.starts_with('=') && !after.starts_with("==")
}

/// Of a catch-all such as `__getattr__` that only compares the name with others, those others.
fn answered_names(place: &Place) -> Option<SignKind> {
    let hook = place.text_of(place.ancestors().next().filter(|parent| parent.kind() == "function_definition")?);
    let only_compares = hook.contains("raise AttributeError") && hook.contains(" == \"") && !hook.contains("getattr(");
    only_compares.then(|| SignKind::AnswersOnly(words(hook).map(Box::from).collect()))
}

fn derived(place: &Place) -> Vec<SignKind> {
    let attribute = place.ancestors().take(4).find(|node| node.kind() == "attribute_item");
    let mut following = std::iter::successors(attribute, |node| node.next_named_sibling());
    let Some(name) = following.find_map(|item| item.child_by_field_name("name")) else { return Vec::new() };
    let list = place.after().split(')').next().unwrap_or_default();
    let implements =
        |interface: &str| SignKind::Implements { interface: interface.into(), ty: Some(place.text_of(name).into()) };
    words(list).map(implements).collect()
}

fn implemented(place: &Place) -> Option<[SignKind; 2]> {
    let block = place.ancestors().next().filter(|parent| parent.kind() == "impl_item")?;
    let last_name = |field| words(place.field(block, field).split('<').next()?).next_back();
    let (interface, ty) = (last_name("trait")?, last_name("type")?);
    let is_parameter = words(place.field(block, "type_parameters")).any(|parameter| parameter == ty);
    let implements = SignKind::Implements { interface: interface.into(), ty: (!is_parameter).then(|| ty.into()) };

    let (range, path) = (place.range_of(block), block.child_by_field_name("trait")?);
    let name_at = place.range_of(path).start + place.text_of(path).split('<').next()?.rfind(interface)?;
    let mut items = named_children(block.child_by_field_name("body")?);
    items.retain(|item| !item.kind().ends_with("attribute_item"));
    let names = items.into_iter().map(|item| Some(place.text_of(item.child_by_field_name("name")?).into()));
    let span = range.start as u32..range.end as u32;
    Some([implements, SignKind::ImplementationBlock { span, interface: name_at as u32, members: names.collect() }])
}

/// `impl Trait for $name { … }` among a macro's tokens, if the block writes out all that it holds.
fn implemented_by_macro(place: &Place) -> Option<SignKind> {
    let interface = place.node().next_sibling()?;
    let keyword = interface.next_sibling().filter(|&word| place.text_of(word) == "for")?;
    let mut following = std::iter::successors(Some(keyword), |node| node.next_sibling()).take(4);
    let block = following.find(|&node| node.kind() == "token_tree" && place.text_of(node).starts_with('{'))?;
    let tokens: Vec<&str> = block.children().map(|token| place.text_of(token)).collect();
    let is_written_out = !tokens.iter().any(|token| token.starts_with('$') || *token == "!");
    let names = tokens.windows(2).filter(|pair| matches!(pair[0], "const" | "fn" | "type")).map(|pair| pair[1].into());
    let (start, end) = (place.range().start as u32, place.range_of(block).end as u32);
    let interface = place.range_of(interface).start as u32;
    Some(SignKind::ImplementationBlock {
        span: start..end,
        interface,
        members: is_written_out.then(|| names.collect()),
    })
}
