//! The arrows that no reference shows: from a string to what it names, from a loader to what it may load, and from an
//! unseen source to what it may run.
//!
//! Whoever gets a definition in that way may run anything in it, so these lead to it as *exposed*.

use super::Builder;
use super::scripts::stands_alone;
use crate::traits::ImportEffect;
use crate::uses::{Cause, Effect, Node, UnseenSource, computed_loads, is_created_by_product, is_type};
use crate::{
    File, FileId, Meaning, Reference, ReferenceKind, Sign, SymbolId, SymbolKind, Target, UnseenCaller, is_sample,
};

/// The node for loading, by a computed name, code that `file` can call.
pub(super) fn loader(file: &File) -> Option<Node> {
    file.traits.loading.by_name.then(|| Node::Loader(file.family() as u32))
}

impl Builder<'_> {
    pub(super) fn add_exposure(&mut self) {
        self.add_contents();
        self.add_mentions();
        self.add_named_modules();
        self.add_loaders();
        let unseen = self.graph.unseen();
        for caller in &unseen.callers {
            if let Some((giver, target)) = caller.giver.zip(self.exposed(caller.target)) {
                self.add(self.running(giver), target, Cause::Handover, caller.line);
            }
        }
        // Where defining a class can tell its base, a library may hold it from then on.
        for caller in unseen.callers.iter().filter(|caller| caller.sign == Sign::Base && caller.giver.is_none()) {
            let Target::Symbol(class) = caller.target else { continue };
            let file = self.symbols.get(class).file;
            if self.graph.file(file).traits.loading.import == ImportEffect::RunsFile
                && is_created_by_product(self.graph, class)
            {
                self.add(Node::Loaded(file), Node::Exposed(class), Cause::Handover, caller.line);
            }
        }
        for &(file, line) in &unseen.reflectors {
            self.add(self.around(file, line), Node::Reflection, Cause::Reflection, line);
        }
        for &(driver, line) in &unseen.drivers {
            self.add(self.running(driver), Node::Driver, Cause::Process, line);
        }
    }

    pub(super) fn add_unseen(&mut self, sources: &[UnseenSource]) {
        for (&source, number) in sources.iter().zip(0..) {
            if let Some(script) = self.script_of(source).filter(|&file| stands_alone(self.graph, file)) {
                // It fails if its own code does, and runs no other.
                for id in self.symbols.in_file(script) {
                    self.add_with(Effect::NeedsShape, Node::Unseen(number), self.running(id), Cause::Unseen, 0);
                }
                continue;
            }
            let targets = match source {
                UnseenSource::Sign(position) => self.unsettled(self.graph.unseen().callers[position as usize].target),
                UnseenSource::Orphan(file) => vec![self.whole(file)],
                UnseenSource::Program(file) => self.starts_of(file),
                UnseenSource::Operator(id) | UnseenSource::Registrar(id, _) => vec![self.running(id)],
            };
            for target in targets {
                self.add(Node::Unseen(number), target, Cause::Unseen, 0);
            }
        }
    }

    /// The file that `source` starts as a program of its own.
    fn script_of(&self, source: UnseenSource) -> Option<FileId> {
        let file = match source {
            UnseenSource::Program(file) | UnseenSource::Orphan(file) => file,
            UnseenSource::Sign(position) => match self.graph.unseen().callers[position as usize] {
                UnseenCaller { target: Target::Symbol(id), sign: Sign::Scripted, .. } => self.symbols.get(id).file,
                _ => return None,
            },
            UnseenSource::Operator(_) | UnseenSource::Registrar(..) => return None,
        };
        self.graph.file(file).entry.then_some(file)
    }

    /// What a sign leads to, apart from the members whose users a link declares.
    fn unsettled(&self, target: Target) -> Vec<Node> {
        let is_settled = |id: SymbolId| self.graph.file(self.symbols.get(id).file).has_declared_users;
        match target {
            Target::Member(name) if self.symbols.members_named(name).any(is_settled) => {
                self.symbols.members_named(name).filter(|&id| !is_settled(id)).map(Node::Dispatched).collect()
            }
            _ => Vec::from_iter(self.exposed(target)),
        }
    }

    /// What runs first when the file is started as a program.
    fn starts_of(&self, file: FileId) -> Vec<Node> {
        let mains = self.symbols.in_file(file).filter(|&id| self.symbols.get(id).name.eq_ignore_ascii_case("main"));
        let mut starts: Vec<Node> = mains.map(|main| self.running(main)).collect();
        // Compiled code with no `main` is a library.
        if !starts.is_empty() || self.graph.file(file).traits.loading.by_name {
            starts.push(Node::Loaded(file));
        }
        starts
    }

    /// The node for handing `target` to code that is not followed.
    fn exposed(&self, target: Target) -> Option<Node> {
        match target {
            Target::Symbol(id) => Some(Node::Exposed(id)),
            Target::Member(name) => self.numbering.member_name(name),
        }
    }

    /// An exposed definition runs, its file is loaded, and what it holds or inherits is exposed too. A test case runs
    /// only for its runner, whoever names it.
    fn add_contents(&mut self) {
        let symbols = self.symbols;
        for (index, symbol) in symbols.all().iter().enumerate() {
            let id = SymbolId::new(index);
            // A framework's hub, such as its boot, only happens to be filed under a file.
            let is_hub = symbol.is_stand_in() && symbols.references_from(id).any(|link| link.rule.is_some());
            if is_hub || self.files.is_test_case(symbol.file) {
                continue;
            }
            let exposed = Node::Exposed(id);
            self.add(exposed, self.running(id), Cause::Exposure, 0);
            if let Some(parent) = symbol.parent {
                self.add(exposed, Node::Loaded(symbol.file), Cause::Owner, 0);
                if !symbol.test {
                    self.add(Node::Exposed(parent), exposed, Cause::Exposure, 0);
                }
            }
            let passes_on = |reference: &&Reference| match reference.kind {
                ReferenceKind::Inheritance => is_type(symbol.kind),
                ReferenceKind::ReExport => true,
                _ => false,
            };
            for reference in symbols.references_from(id).filter(passes_on) {
                if let Target::Symbol(target) = reference.to {
                    self.add(exposed, Node::Exposed(target), Cause::Exposure, reference.line);
                }
            }
        }
    }

    fn add_mentions(&mut self) {
        let unseen = self.graph.unseen();
        for mention in &unseen.mentions {
            self.add(self.running(mention.from), Node::Word(mention.meaning), Cause::Mention, mention.line);
        }
        for example in &unseen.examples {
            let test = Node::Test(self.symbols.get(example.from).file);
            self.add(test, Node::Word(example.meaning), Cause::Runner, example.line);
        }
        for (meaning, number) in unseen.meanings.iter().zip(0..) {
            for &target in &meaning.targets {
                self.add_meaning(Node::Word(number), meaning, target);
            }
        }
    }

    /// The bare name of a module leads to it once something looks modules up. One in a package also takes that package.
    fn add_named_modules(&mut self) {
        let graph = self.graph;
        for (meaning, number) in graph.unseen().meanings.iter().zip(0..) {
            for &module in &meaning.modules {
                let guards = match graph.file(module).initializer {
                    Some(package) => {
                        let lookups = graph.unseen().package_lookups.iter().filter(|lookup| lookup.0 == package);
                        lookups.map(|&(_, file, line)| self.around(file, line)).collect()
                    }
                    None => vec![Node::Reflection],
                };
                for guard in guards {
                    self.add_guarded(guard, Node::Word(number), self.whole(module), Cause::Meaning);
                }
            }
        }
    }

    fn add_meaning(&mut self, word: Node, meaning: &Meaning, target: Target) {
        let Some(exposed) = self.exposed(target) else { return };
        let symbol = if let Target::Symbol(id) = target { Some(self.symbols.get(id)) } else { None };
        // The path of an ordinary module is a way to start it, and no way to call what it defines.
        if let Some(module) = symbol.filter(|symbol| meaning.is_path && self.files.is_imported_by_product(symbol.file))
        {
            return self.add(word, Node::Loaded(module.file), Cause::Meaning, 0);
        }
        // A bare name can be looked up only in a module that is there.
        let is_bare = meaning.is_string && !meaning.is_qualified;
        let module = symbol.filter(|symbol| is_bare && symbol.kind != SymbolKind::File).map(|symbol| symbol.file);
        self.add_once_loaded(module, word, exposed, Cause::Meaning);
    }

    fn add_loaders(&mut self) {
        let (graph, files) = (self.graph, self.files);
        for (file, line) in computed_loads(graph) {
            if let Some(loader) = loader(graph.file(file)) {
                self.add(self.around(file, line), loader, Cause::ComputedName, line);
            }
        }
        for id in graph.file_ids().filter(|&id| files.may_be_plugin(id)) {
            let file = graph.file(id);
            if let Some(loader) = loader(file) {
                let effect = if is_sample(&file.path) { Effect::RunsSample } else { Effect::Runs };
                self.add_with(effect, loader, self.whole(id), Cause::ComputedName, 0);
            }
        }
    }
}
