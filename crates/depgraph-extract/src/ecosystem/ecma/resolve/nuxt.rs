//! What Nuxt imports for a file: components by their tags, and the exports of `composables` and `utils` by their names.
//!
//! It goes by tokens, as Nuxt does, so the edges are the same however deeply the file is read.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::component::{self, Framework};
use super::super::lexer::lex;
use super::super::tokens::Tokens;
use super::aliases::Aliases;
use super::packages::Packages;
use crate::ecosystem::{AutoImport, Place, Places};
use crate::facts::{DefId, Span};
use crate::workspace::Workspace;
use crate::{path, text};

const DECLARING: [&str; 8] = ["class", "const", "enum", "function", "interface", "let", "type", "var"];

/// A module, and the name that it exports.
type Export = (FileId, String);

/// The folder of a `nuxt.config`, and what its files are given.
#[derive(Default)]
struct Application<'w> {
    folder: &'w str,
    /// By [`tag_key`].
    components: FxHashMap<String, FileId>,
    for_app: FxHashMap<String, Export>,
    for_server: FxHashMap<String, Export>,
}

pub(super) struct Nuxt<'w> {
    workspace: &'w Workspace<'w>,
    /// The innermost first.
    applications: Vec<Application<'w>>,
}

impl<'w> Nuxt<'w> {
    pub(super) fn new(
        workspace: &'w Workspace<'w>,
        files: &[FileId],
        packages: &Packages<'_>,
        aliases: &Aliases<'_>,
    ) -> Self {
        let is_config = |&&file: &&FileId| {
            let path = workspace.path(file);
            path.contains("nuxt.config.")
                && path::stem(path) == "nuxt.config"
                && packages.declared(path::parent(path), "nuxt").is_some()
        };
        let application = |&config: &FileId| Application::new(workspace, files, config, aliases);
        let mut applications: Vec<_> = files.iter().filter(is_config).map(application).collect();
        applications.sort_by_key(|application| std::cmp::Reverse(application.folder.len()));
        Self { workspace, applications }
    }

    /// The application of a file, and the names that the file is given.
    fn around(&self, file: FileId) -> Option<(&Application<'w>, &FxHashMap<String, Export>)> {
        self.applications.iter().find_map(|application| {
            let is_server = path::within(application.folder, self.workspace.path(file))?.starts_with("server/");
            Some((application, if is_server { &application.for_server } else { &application.for_app }))
        })
    }

    /// What a name means that nothing in `file` declares.
    pub(super) fn definitions(&self, file: FileId, name: &str) -> Places {
        let Some((module, export)) = self.around(file).and_then(|(_, names)| names.get(name)) else {
            return Places::new();
        };
        let facts = self.workspace.facts(*module);
        let exported = facts
            .definitions
            .iter()
            .zip(0..)
            .filter(|(one, _)| one.scope == facts.exports && facts.name(one.key) == export);
        exported.map(|(_, id)| Place::Definition(*module, DefId(id))).collect()
    }

    pub(super) fn imports(&self, file: FileId) -> Vec<AutoImport> {
        let Some((application, names)) = self.around(file) else { return Vec::new() };
        let (source, extension) = (self.workspace.source_text(file), path::extension(self.workspace.path(file)));
        let (scripts, markup) = if extension == Some("vue") {
            let (scripts, markup) = component::split(&source, Framework::Vue);
            (scripts.iter().map(|script| lex(&source, script.span, script.syntax.has_jsx())).collect(), markup)
        } else {
            (vec![lex(&source, Span::new(0, source.len()), extension != Some("ts"))], component::Markup::default())
        };
        let expressions: Vec<_> = markup.expressions.iter().map(|&span| lex(&source, span, false)).collect();
        let declared: FxHashSet<&str> = scripts.iter().flat_map(declared_names).collect();
        let declared_tags: FxHashSet<String> = declared.iter().map(|name| tag_key(name)).collect();

        let mut found = Vec::new();
        for (tokens, in_markup) in
            scripts.iter().map(|one| (one, false)).chain(expressions.iter().map(|one| (one, true)))
        {
            for at in tokens.positions().filter(|&at| is_free(tokens, at) && !declared.contains(tokens.word(at))) {
                found.extend(
                    names.get(tokens.word(at)).map(|export| (tokens.span(at).start, export.clone(), in_markup)),
                );
            }
        }
        for span in markup.names {
            let (tag, key) = (span.of(&source), tag_key(span.of(&source)));
            // A single word in lower case is one of HTML's elements.
            let may_be_component = tag.contains(|letter: char| letter == '-' || letter.is_uppercase());
            let component = |key: &str| application.components.get(key);
            if let Some(&module) = component(&key).or_else(|| component(key.strip_prefix("lazy")?))
                && may_be_component
                && !declared_tags.contains(&key)
            {
                found.push((span.start, (module, "default".to_owned()), true));
            }
        }
        found.retain(|(_, (module, _), _)| *module != file);
        found.sort_unstable();
        let lines = text::LineTable::new(&text::line_lengths(&source));
        let import = |(at, (module, export), in_markup)| AutoImport {
            module,
            export,
            at,
            line: lines.line_at(at),
            text: lines.quote(&source, at).into(),
            in_markup,
        };
        found.into_iter().map(import).collect()
    }
}

impl<'w> Application<'w> {
    fn new(workspace: &Workspace<'w>, files: &[FileId], config: FileId, aliases: &Aliases<'_>) -> Self {
        let folder = path::parent(workspace.path(config));
        let home = aliases.expand(folder, "~").next().unwrap_or_else(|| folder.to_owned());
        let settings: String = workspace.source_text(config).split_whitespace().collect();
        let mut application = Self { folder, ..Self::default() };
        for &file in files {
            let path = workspace.path(file);
            let is_in = |around: &str, name: &str| path::within(around, path::parent(path)) == Some(name);
            if let Some(inside) = path::within(&home, path).and_then(|inside| inside.strip_prefix("components/")) {
                application.components.insert(component_key(inside), file);
                if settings.contains("pathPrefix:false") {
                    application.components.entry(component_key(path::name(inside))).or_insert(file);
                }
            }
            let is_shared = is_in(folder, "shared/utils") || is_in(folder, "shared/types");
            if is_shared || is_in(&home, "composables") || is_in(&home, "utils") {
                application.for_app.extend(exports(workspace, file));
            }
            if is_shared || is_in(folder, "server/utils") {
                application.for_server.extend(exports(workspace, file));
            }
        }
        application
    }
}

/// The same for `ShopBadge` and `shop-badge`.
fn tag_key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A component is named for its folders and its file. Folders that the file's name starts with are not repeated.
fn component_key(inside: &str) -> String {
    let stem = path::name(inside).split('.').next().unwrap_or_default();
    let own = if stem == "index" { String::new() } else { tag_key(stem) };
    let folders: Vec<String> = path::parent(inside).split('/').map(tag_key).collect();
    let kept = (0..folders.len()).find(|&first| own.starts_with(&folders[first..].concat())).unwrap_or(folders.len());
    folders[..kept].concat() + &own
}

/// Whether a word is neither a member, a key nor a declared field.
fn is_free(tokens: &Tokens<'_>, at: usize) -> bool {
    let starts_entry = tokens.opens(at - 1, b'{')
        || tokens.is(at - 1, b',')
        || tokens.is(at - 1, b';')
        || matches!(
            tokens.word(at - 1),
            "declare" | "override" | "private" | "protected" | "public" | "readonly" | "static"
        );
    let colon = at + 1 + usize::from(tokens.is(at + 1, b'?') || tokens.is(at + 1, b'!'));
    let is_key = starts_entry && tokens.is(colon, b':');
    !(tokens.word(at).is_empty() || tokens.is(at - 1, b'.') || is_key)
}

/// The names that a script declares or imports, in any scope.
fn declared_names<'t>(tokens: &Tokens<'t>) -> Vec<&'t str> {
    let mut names = Vec::new();
    for at in tokens.positions().filter(|&at| tokens.keyword(at) == "import" || DECLARING.contains(&tokens.keyword(at)))
    {
        let first = at + 1 + usize::from(tokens.is(at + 1, b'*'));
        names.push(tokens.word(first));
        let list = first + if tokens.keyword(at) == "import" && tokens.is(first + 1, b',') { 2 } else { 0 };
        if tokens.opens(list, b'{') || tokens.opens(list, b'[') {
            names.extend((list..tokens.partner(list)).map(|inside| tokens.word(inside)));
        }
    }
    names
}

/// What a file exports, by the names under which it is given. A default export has the name of its file.
fn exports(workspace: &Workspace<'_>, file: FileId) -> Vec<(String, Export)> {
    let source = workspace.source_text(file);
    let tokens = lex(&source, Span::new(0, source.len()), false);
    let mut names = Vec::new();
    for at in tokens.positions().filter(|&at| tokens.keyword(at) == "export") {
        let is_modifier = |word: &str| DECLARING.contains(&word) || matches!(word, "abstract" | "async" | "declare");
        let mut rest = at + 1..tokens.positions().end;
        let Some(first) = rest.find(|&next| !is_modifier(tokens.word(next)) && !tokens.is(next, b'*')) else {
            continue;
        };
        if tokens.opens(first, b'{') {
            let end = tokens.partner(first);
            names.extend((first..end).filter(|&at| at + 1 == end || tokens.is(at + 1, b',')).map(|at| tokens.word(at)));
        } else if !tokens.is(at + 1, b'*') {
            names.push(tokens.word(first));
        }
    }
    let given_as =
        |name: &str| if name == "default" { camel_case(path::stem(workspace.path(file))) } else { name.into() };
    names.into_iter().filter(|name| !name.is_empty()).map(|name| (given_as(name), (file, name.to_owned()))).collect()
}

fn camel_case(stem: &str) -> String {
    let mut words = stem.split(['-', '_', '.']);
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        name.extend(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    }
    name
}
