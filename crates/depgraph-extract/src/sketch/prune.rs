//! Keeps the terms that a framework's description could ask for, and stores each word once.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::reader::{Draft, DraftForm};
use crate::ecosystem::Words;
use crate::facts::sketch::{Binding, Item, Items, Shape, Sketch, Term, TermId, WordId};

/// Functions that only look at their arguments. They are most of the calls in tests.
static ONLY_LOOK: Words = Words::new(
    "len isinstance issubclass hasattr print repr range int float bool type super expect toBe toEqual toStrictEqual \
     toContain toHaveLength eq Errorf Fatalf Println Printf println Equal NoError",
);

/// Whether a call matters only as a part of something else. An assertion about a redirect makes a request.
fn only_looks(draft: &Draft<'_>, callee: TermId) -> bool {
    let (Shape::Name(name) | Shape::Member(_, name)) = draft.form(callee) else { return false };
    let is_assertion = name.starts_with("assert") && !name.contains("edirect");
    is_assertion || ONLY_LOOK.contains(name)
}

/// Which terms are kept: calls, functions, computed strings, what is bound outside functions, and all that those
/// are made of, locals included.
fn kept(draft: &Draft<'_>) -> Vec<bool> {
    let is_text = |item: &Item| matches!(draft.form(item.value), Shape::Text(text) if text.contains(['/', '.']));
    let is_root = |form: DraftForm<'_>| match form {
        Shape::Call(callee, _) => !only_looks(draft, callee),
        Shape::Joined(parts) => draft.items(parts).iter().any(is_text),
        Shape::Function(_) => true,
        _ => false,
    };
    let mut pending: Vec<TermId> = (0..draft.terms.len() as TermId).filter(|&id| is_root(draft.form(id))).collect();
    pending.extend(draft.decorations.iter().copied().chain(draft.bases.iter().map(|&(_, base)| base)).chain([0]));
    let mut locals: FxHashMap<&str, Vec<TermId>> = FxHashMap::default();
    for (name, binding) in &draft.bindings {
        let terms = if binding.reach.is_some() { locals.entry(name).or_default() } else { &mut pending };
        terms.extend([binding.target, binding.value, binding.ty]);
    }
    let mut is_kept = vec![false; draft.terms.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_kept[id as usize], true) {
            continue;
        }
        let (mut parts, mut operand) = (Items::default(), 0);
        let form = draft.form(id).map(|word| word, |items| parts = items, |of| std::mem::replace(&mut operand, of));
        if let Shape::Name(name) = form {
            pending.extend(locals.remove(name).unwrap_or_default());
        }
        pending.extend(draft.items(parts).iter().flat_map(|item| [item.key, item.value]).chain([operand]));
    }
    is_kept
}

pub(super) fn finish(mut draft: Draft<'_>) -> Sketch {
    let is_kept = kept(&draft);
    draft.bindings.retain(|(_, binding)| is_kept[binding.target as usize]);
    draft.bindings.sort_by_key(|&(name, binding)| (name, binding.at));

    let mut new_ids = vec![0; draft.terms.len()];
    for (new_id, id) in (0..).zip((0..is_kept.len()).filter(|&id| is_kept[id])) {
        new_ids[id] = new_id;
    }
    let renumber = |id: TermId| new_ids[id as usize];
    let count = is_kept.iter().filter(|&&is_kept| is_kept).count();
    let mut words: Vec<Box<str>> = Vec::new();
    let mut word_ids: FxHashMap<&str, WordId> = FxHashMap::with_capacity_and_hasher(count / 4, FxBuildHasher);
    let mut intern = |word| {
        *word_ids.entry(word).or_insert_with(|| {
            words.push(word.into());
            words.len() as WordId - 1
        })
    };
    let (mut terms, mut items) = (Vec::with_capacity(count), Vec::with_capacity(count / 2));
    for (&(form, span), _) in draft.terms.iter().zip(&is_kept).filter(|&(_, &is_kept)| is_kept) {
        let store = |parts: Items| {
            let start = if parts.count == 0 { 0 } else { items.len() as u32 };
            items.extend(
                draft.items(parts).iter().map(|one| Item { key: renumber(one.key), value: renumber(one.value) }),
            );
            Items { start, ..parts }
        };
        let form = form.map(&mut intern, store, renumber);
        terms.push(Term { form, start: span.start, length: span.end.saturating_sub(span.start) });
    }
    let bindings = draft.bindings.iter().map(|&(name, binding)| Binding {
        name: intern(name),
        target: renumber(binding.target),
        value: renumber(binding.value),
        ty: renumber(binding.ty),
        ..binding
    });
    let bindings = bindings.collect();
    let mut bases: Vec<_> = draft.bases.iter().map(|&(class, base)| (class, renumber(base))).collect();
    bases.sort_by_key(|&(class, _)| class);
    Sketch {
        words,
        terms,
        items,
        bindings,
        decorations: draft.decorations.iter().copied().map(renumber).collect(),
        bases,
    }
}
