//! Makes the tests' mocks follow a move, so that each still replaces what it did for the same code.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, path};
use depgraph_extract::editing::{ModuleMock, Wanted};

use crate::edit::{self, Edit, Reason};
use crate::load;
use crate::module::Module;
use crate::relocate::Relocation;
use crate::signs::{Means, module_mocks, replaces};
use crate::text::{self, Span};
use crate::tree::Tree;

struct Follower<'f, 't, 'a> {
    tree: &'t Tree<'a>,
    file: FileId,
    module: &'t Module,
    statements: &'f [usize],
    to: &'f str,
    going: Vec<&'t str>,
    relocation: &'f mut Relocation,
}

/// Adds the edits to `relocation`, and to `kept` the names that mocks need in the old file. Gives those, whose importers
/// must stay as they are.
pub(super) fn follow<'t>(
    tree: &'t Tree,
    (file, module): (FileId, &'t Module),
    statements: &[usize],
    to: &str,
    kept: &mut BTreeMap<&'t str, Reason>,
    relocation: &mut Relocation,
) -> Result<BTreeSet<String>, Reason> {
    let mut follower = Follower { tree, file, module, statements, to, going: module.names(statements), relocation };
    let used = statements.iter().flat_map(|&index| &module.statements[index].uses).map(|used| used.name.as_str());
    let names: BTreeSet<_> =
        used.filter(|name| !module.definers(name).is_empty()).chain(follower.going.clone()).collect();
    let mut pinned = BTreeSet::new();
    for name in names {
        if let Some(reason) = follower.follow_patches(name, kept.contains_key(name))? {
            kept.insert(name, reason);
            pinned.insert(name.to_owned());
        }
    }
    for (test, mock) in module_mocks(tree, file) {
        follower.follow_module_mock(test, mock)?;
    }
    let arrivals = tree.graph.find(to).map(|destination| module_mocks(tree, destination)).unwrap_or_default();
    match arrivals.into_iter().find(|(_, mock)| !mock.is_partial) {
        Some((test, mock)) => Err(format!("a test mocks all of `{to}` ({})", tree.place(test, mock.span.start))),
        None => Ok(pinned),
    }
}

impl Follower<'_, '_, '_> {
    /// Whether the code that moves uses `name`, and whether the code that stays does.
    fn users_of(&self, name: &str) -> (bool, bool) {
        let module = self.module;
        let users = module.uses_of(name).map(|(user, _)| user).filter(|&user| {
            let statement = &module.statements[user];
            !statement.defines.iter().any(|own| own == name) && statement.exports.iter().all(|it| it.entry.is_none())
        });
        let (moving, staying): (Vec<_>, Vec<_>) = users.partition(|user| self.statements.contains(user));
        (!moving.is_empty(), !staying.is_empty())
    }

    fn retarget(&self, test: FileId, span: &Span) -> Result<Edit, Reason> {
        let wanted =
            Wanted { model: test, from: self.tree.path(test), to: self.to, like: Some(self.tree.slice(test, span)) };
        Ok(Edit::replace(span, self.tree.specifier(&wanted)?))
    }

    /// Gives a reason if the name is to stay in the old file for the sake of its mocks.
    fn follow_patches(&mut self, name: &str, is_kept: bool) -> Result<Option<Reason>, Reason> {
        let (tree, is_going) = (self.tree, self.going.contains(&name));
        // A mock of a member finds the same object by either path.
        for (test, dotted, module) in tree.dotted_names(self.file, name).into_iter().filter(|_| is_going) {
            if dotted.is_mock
                && !tree.replacements(self.file, name).iter().any(|it| it.means == Means::MockByPath(module.clone()))
            {
                self.relocation.edits.push((test, self.retarget(test, &module)?));
            }
        }
        let replacements = tree.replacements(self.file, name);
        let mocks: Vec<_> = replacements.iter().filter(|replacement| replacement.is_mock()).collect();
        let Some(first) = mocks.first() else { return Ok(None) };
        let (place, (in_moving, in_staying)) = (tree.place(first.file, first.at), self.users_of(name));
        if is_going && in_staying && !in_moving && !self.module.has_live_bindings() {
            return Ok(Some(format!("a test mocks it for the code that stays ({place})")));
        }
        let is_imported = self.module.item(name).is_some();
        let can_follow = if is_going {
            !is_kept
        } else {
            is_imported && mocks.iter().all(|it| matches!(it.means, Means::MockByPath(_)))
        };
        if in_staying || !can_follow {
            return Err(format!(
                "a test mocks `{name}` in `{}`, and would miss some of the code that uses it ({place})",
                self.module.path
            ));
        }
        for mock in mocks {
            if let Means::MockByPath(module) = &mock.means {
                self.relocation.edits.push((mock.file, self.retarget(mock.file, module)?));
            }
        }
        self.relocation.released.insert((self.file, name.to_owned()));
        Ok(None)
    }

    fn follow_module_mock(&mut self, test: FileId, mock: &ModuleMock) -> Result<(), Reason> {
        let (tree, module) = (self.tree, self.module);
        let refusal =
            |why: &str| Err(format!("a test mocks `{}`, {why} ({})", module.path, tree.place(test, mock.span.start)));
        let exported: Vec<_> = self.going.iter().filter_map(|name| module.exported_as(name)).collect();
        let names = mock.names.as_deref().unwrap_or_default();
        let is_all_going = !names.is_empty() && names.iter().all(|name| exported.contains(&name.as_str()));
        if exported.iter().any(|name| !self.going.contains(name) && replaces(mock, name)) {
            return refusal("and a name that it replaces is exported under another");
        }
        if mock.is_partial {
            // Within one file, code uses the real thing.
            let crosses = |name: &String| {
                let (in_moving, in_staying) = self.users_of(name);
                if self.going.contains(&name.as_str()) { in_staying } else { in_moving }
            };
            if names.iter().any(crosses) {
                return refusal("and code that uses the real thing now would get the mock");
            }
            if !names.iter().any(|name| exported.contains(&name.as_str())) {
                return Ok(());
            }
        } else if tree.graph.find(self.to).is_some() {
            return refusal("and would have to mock all of the destination");
        }
        let manual = text::join(tree.folder(self.file), &format!("__mocks__/{}", path::file_name(&module.path)));
        if mock.is_automatic && tree.graph.find(&manual).is_some() {
            return refusal("with a file in `__mocks__`");
        }

        let inside = tree.requests(test).iter().filter(|it| mock.span.contains(&it.at) && it.file == Some(self.file));
        let written = inside
            .filter_map(|request| request.quoted_in(tree.text(test), mock.span.end))
            .chain([mock.specifier.clone()]);
        let edits = written.map(|span| self.retarget(test, &span)).collect::<Result<Vec<_>, _>>()?;
        if is_all_going && (mock.is_partial || !load::has_side_effects(tree, self.file, module)) {
            self.relocation.edits.extend(edits.into_iter().map(|edit| (test, edit)));
        } else if mock.is_partial {
            return refusal("and only some of what it replaces would move");
        } else {
            // Each of the two files gets the same mock.
            let code = tree.text(test);
            let lines = text::line_start(code, mock.span.start)..text::next_line(code, mock.span.end);
            let within_lines =
                |edit: Edit| Edit { start: edit.start - lines.start, end: edit.end - lines.start, ..edit };
            let copy = edit::apply(text::slice(code, &lines), edits.into_iter().map(within_lines).collect());
            self.relocation.edits.push((test, Edit::insert(lines.end, 7, format!("{}\n", copy.trim_end()))));
        }
        Ok(())
    }
}
