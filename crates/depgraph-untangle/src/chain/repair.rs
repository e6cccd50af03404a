//! Replaces a chain with one call of a helper on its owner.
//!
//! The helper goes beside the chain's first method, so whatever has that method has the helper too. It makes the same
//! calls in the same order, with the site's arguments as its parameters. Sites of one chain give equal edits to the
//! owner's file, which apply once.
//!
//! Where the whole chain cannot go, its last or its first call stays at the site, which is then too short to be a
//! finding: `order.getCity().rename(next())`.

use depgraph_core::SymbolId;
use depgraph_extract::editing::Receiver;

use super::call_path::CallPath;
use super::helper::Helper;
use super::look_alikes::LookAlikes;
use super::naming::{self, Names};
use super::types::{Callee, Imports, TypeNamer};
use super::{Site, forward, layout, owner, owners_of, vocabulary};
use crate::edit::{Edit, Reason, SourceChange};
use crate::finding::{Remedy, Step};
use crate::limits::{MAX_CALLS_LEFT, MAX_CHAIN_STEPS};
use crate::text;
use crate::tree::Tree;

/// The helpers of one round.
#[derive(Default)]
pub(crate) struct Helpers {
    names: Names,
    imports: Imports,
    look_alikes: LookAlikes,
}

impl Helpers {
    pub(crate) fn remedy(&mut self, tree: &Tree, site: &Site) -> Remedy {
        let parts = replaceable_parts(tree, site);
        let mut first_reason = None;
        for part in &parts {
            match self.repair(tree, part, site.span().end) {
                Ok((advice, repair)) => return Remedy { advice, step: Step::Planned, repair: Ok(repair) },
                Err(reason) => _ = first_reason.get_or_insert(reason),
            }
        }
        let is_known = site.links.iter().all(|link| link.receiver != Receiver::Unknown);
        Remedy {
            advice: advice(tree, parts.first().unwrap_or(site)),
            step: if is_known { Step::Planned } else { Step::Unknown },
            repair: Err(first_reason.unwrap_or_default()),
        }
    }

    /// `site` is a part of a chain that goes on to offset `end`.
    fn repair(&mut self, tree: &Tree, site: &Site, end: u32) -> Result<(String, SourceChange), Reason> {
        // A component's script is JavaScript or TypeScript, whose classes are in files of their own.
        if !tree.profile(site.file).is_component {
            tree.writer(site.file)?;
        }
        tree.check_editable(site.file)?;
        let (beside, owner) = owner::find(tree, site, &mut self.look_alikes)?;
        let call_path = CallPath::read(tree, site, tree.profile(tree.symbol(beside).file))?;
        let mut repair = SourceChange::default();
        let (verb, name, arguments) = if let Some(helper) = written_before(tree, site, beside, owner, &call_path) {
            let arguments = call_path.arguments_for(&helper.parameters);
            ("Use the existing", helper.name, arguments)
        } else if let Some(method) = forward::existing(tree, &call_path).filter(|&method| method != site.from) {
            ("Use the existing", tree.symbol(method).name.to_string(), call_path.arguments.join(", "))
        } else {
            let name = self.names.choose(tree, beside, owner, &call_path)?;
            let (helper, edits) = define(tree, beside, &call_path, name, &mut self.imports)?;
            self.names.reserve(beside, owner, &call_path, &helper.name);
            repair.define(tree.path(tree.symbol(beside).file), edits);
            let arguments = call_path.arguments_for(&helper.parameters);
            ("Add", helper.name, arguments)
        };
        let call = call_path.replacement(tree.text(site.file), &name, &arguments);
        let shown =
            text::quote(&format!("{call}{}", tree.slice(site.file, &(call_path.span.end..end)))).replace('`', "'");
        let advice = format!("{verb} `{}.{name}()`, and write `{shown}`.", tree.symbol(owner).name);
        repair.edit(tree.path(site.file), Edit::replace(&call_path.span, call));
        Ok((advice, repair))
    }
}

/// The helper, and the edits that add it and the imports that its signature needs.
fn define(
    tree: &Tree,
    beside: SymbolId,
    call_path: &CallPath,
    name: String,
    imports: &mut Imports,
) -> Result<(Helper, Vec<Edit>), Reason> {
    let method = tree.symbol(beside);
    let (model, place) = layout::beside(tree, method)?;
    let callees = Callee::along(tree, call_path, method)?;
    let mut namer = TypeNamer::new(tree, method.file, imports)?;
    let writer = tree.writer(method.file)?;
    let receiver = (writer.receiver_name)(model.receiver);
    let parameters = namer.parameters(&call_path.segments, &callees, receiver)?;
    let helper = Helper {
        name,
        result: namer.result(call_path, &callees, receiver)?,
        throws: namer.throws(&callees)?,
        is_async: call_path.is_async(),
        opening: call_path.opening(),
        calls: call_path.calls(parameters.iter().map(|(name, _)| name.as_str())),
        parameters,
    };
    let mut edits = namer.into_edits();
    edits.extend(place.insert(&(writer.method)(&model, &helper)));
    Ok((helper, edits))
}

/// The helper that an earlier run added for these calls, if the owner still has it word for word.
fn written_before(tree: &Tree, site: &Site, beside: SymbolId, owner: SymbolId, call_path: &CallPath) -> Option<Helper> {
    let squeezed = |code: &str| code.split_whitespace().collect::<String>();
    tree.symbols.children(owner).find_map(|id| {
        let method = tree.symbol(id);
        let source = tree.slice(method.file, &method.span);
        let may_be_it = id != site.from && call_path.segments.iter().all(|segment| source.contains(segment.name));
        if !may_be_it || method.decorated || forward::is_overridden(tree, id) {
            return None;
        }
        let (helper, edits) = define(tree, beside, call_path, method.name.to_string(), &mut Imports::default()).ok()?;
        let is_same = edits.iter().any(|edit| squeezed(&edit.text).ends_with(&squeezed(source)));
        is_same.then_some(helper)
    })
}

/// The runs of two or more calls whose replacement leaves no finding, the best first.
fn replaceable_parts<'a>(tree: &Tree, site: &Site<'a>) -> Vec<Site<'a>> {
    let mut calls: Vec<_> = (0..site.links.len()).filter(|&index| site.links[index].call.is_some()).collect();
    // A factory stays at the site at no cost, since it is no step.
    let first = &site.links[0];
    if matches!(first.receiver, Receiver::Static(_))
        && !vocabulary::hands_out(site.name(tree, first))
        && calls.len() > 2
    {
        calls.remove(0);
    }
    let spare = tree.options.chain_warning.min(calls.len()).saturating_sub(2).min(MAX_CALLS_LEFT);
    let mut parts = Vec::new();
    for left in 0..=spare {
        for before in 0..=left {
            let (first, last) = (calls[before], calls[calls.len() - 1 - (left - before)]);
            parts.push(Site { links: &site.links[first..=last], ..*site });
        }
    }
    // A helper on the caller's own class would still know the whole way.
    parts.sort_by_key(|part| !matches!(part.links[0].receiver, Receiver::Instance(_) | Receiver::Unknown));
    parts
}

/// What a person should do where no edit is made.
fn advice(tree: &Tree, site: &Site) -> String {
    let names: Vec<_> = site.links.iter().take(MAX_CHAIN_STEPS).map(|link| site.name(tree, link)).collect();
    let name = naming::candidates(tree.profile(site.file), &names, false).into_iter().next().unwrap_or_default();
    let owner = match owners_of(tree, &site.links[0])[..] {
        [ty, ..] => format!("`{}`", tree.symbol(ty).name),
        [] => format!("the class that has `{}()`", names[0]),
    };
    format!("Add a method such as `{name}()` to {owner} that makes these calls, and call that here.")
}
