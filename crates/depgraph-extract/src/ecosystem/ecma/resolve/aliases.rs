//! The aliases of bundlers and frameworks, where they are fixed or literal in a configuration file.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::super::lexer::lex;
use super::super::skim::literal_path;
use super::super::tokens::{Sort, Tokens};
use super::packages::Packages;
use crate::facts::Span;
use crate::path;
use crate::workspace::Workspace;

const TOOLS: [&str; 13] = [
    "astro", "babel", "craco", "electron", "next", "nuxt", "rollup", "rsbuild", "rspack", "svelte", "vite", "vitest",
    "vue",
];

/// Those that are not scripts.
const BABEL_FILES: [&str; 3] = [".babelrc", ".babelrc.json", "babel.config.json"];

/// Folders whose configuration files speak for the package around them.
const CONFIG_FOLDERS: [&str; 6] = ["build", "config", "configs", "scripts", "tools", "webpack"];

struct Alias {
    name: String,
    /// Relative to the root.
    target: String,
    /// Whether it does not apply to `name/…`.
    exact: bool,
}

#[derive(Default)]
pub(super) struct Aliases<'w> {
    by_folder: FxHashMap<&'w str, Vec<Alias>>,
}

impl<'w> Aliases<'w> {
    pub(super) fn new(workspace: &Workspace<'w>, files: &[FileId], packages: &Packages<'w>) -> Self {
        let mut aliases = Self::default();
        let scripts = files.iter().map(|&file| workspace.path(file));
        for file in scripts.chain(BABEL_FILES.iter().flat_map(|name| workspace.named(name))) {
            let Some((tool, rest)) = path::name(file).split_once('.') else { continue };
            let is_config = (TOOLS.contains(&tool) && rest.contains("config."))
                || (tool == "webpack" && rest.contains('.'))
                || (tool.is_empty() && rest.starts_with("babelrc"));
            let Some(text) = is_config.then(|| workspace.read(file)).flatten() else { continue };
            let folder = path::parent(file);
            let package = packages.around(folder).next().filter(|_| CONFIG_FOLDERS.contains(&path::name(folder)));
            let scope = package.map_or(folder, |package| package.folder);
            let tokens = lex(&text, Span::new(0, text.len()), false);
            let mut config = Config { tokens, folder, scope, constants: FxHashMap::default(), found: Vec::new() };
            config.read(tool, workspace);
            aliases.by_folder.entry(scope).or_default().append(&mut config.found);
        }
        for package in packages.by_folder.values().filter(|package| package.dependency("@sveltejs/kit").is_some()) {
            let lib = Alias { name: "$lib".to_owned(), target: path::join(package.folder, "src/lib"), exact: false };
            let known = aliases.by_folder.entry(package.folder).or_default();
            known.extend(known.iter().all(|alias| alias.name != lib.name).then_some(lib));
        }
        // A link to a folder with no manifest is no package, only a name for the folder.
        for package in packages.by_folder.values() {
            for (name, target) in package.local_dependencies().filter(|(_, to)| !packages.by_folder.contains_key(&**to))
            {
                let known = aliases.by_folder.entry(package.folder).or_default();
                known.extend(workspace.has_folder(&target).then(|| Alias {
                    name: name.to_owned(),
                    target,
                    exact: false,
                }));
            }
        }
        aliases
    }

    /// The paths that `specifier` may stand for in `folder`, by the nearest configuration first.
    pub(super) fn expand<'a>(&'a self, folder: &'a str, specifier: &'a str) -> impl Iterator<Item = String> + 'a {
        let near = path::ancestors(folder).filter_map(|folder| self.by_folder.get(folder)).flatten();
        near.filter_map(move |alias| {
            path::resolve(
                &alias.target,
                path::within(&alias.name, specifier).filter(|rest| !alias.exact || rest.is_empty())?,
            )
        })
    }
}

struct Config<'a> {
    tokens: Tokens<'a>,
    folder: &'a str,
    /// Where the tool runs.
    scope: &'a str,
    constants: FxHashMap<&'a str, String>,
    found: Vec<Alias>,
}

impl Config<'_> {
    fn read(&mut self, tool: &str, workspace: &Workspace<'_>) {
        let (mut is_kit, mut home) = (false, None);
        for at in self.tokens.positions() {
            let (word, value) = (self.tokens.text(at).unwrap_or(self.tokens.word(at)), at + 2);
            let assigned = self.tokens.is(at + 1, b'=');
            if !assigned && !self.tokens.is(at + 1, b':') {
                continue;
            }
            match word {
                "alias" | "aliases" => self.table(value),
                "kit" => is_kit = true,
                "lib" | "srcDir" if matches!(tool, "svelte" | "nuxt") => home = self.target(value),
                _ if assigned => self.constants.extend(self.value(value).map(|path| (word, path))),
                _ => {}
            }
        }
        let inside = |name: &str| path::join(self.scope, name);
        let fixed = match tool {
            "svelte" if is_kit => vec![("$lib", home.unwrap_or_else(|| inside("src/lib")))],
            "nuxt" => {
                let app = Some(inside("app")).filter(|app| workspace.has_folder(app));
                let home = home.or(app).unwrap_or_else(|| inside(""));
                vec![
                    ("~", home.clone()),
                    ("@", home),
                    ("~~", inside("")),
                    ("@@", inside("")),
                    ("#shared", inside("shared")),
                ]
            }
            "vue" => vec![("@", inside("src"))],
            _ => Vec::new(),
        };
        self.found.extend(fixed.into_iter().map(|(name, target)| Alias {
            name: name.to_owned(),
            target,
            exact: false,
        }));
    }

    fn value(&self, at: usize) -> Option<String> {
        let lookup = |word: &str| match word {
            "process" => Some(String::new()),
            "cwd" => Some("/".to_owned()),
            _ => self.constants.get(word).cloned(),
        };
        literal_path(&self.tokens, at, &lookup)
    }

    /// The path at `at`. One that starts with no dot is taken from where the tool runs.
    fn target(&self, at: usize) -> Option<String> {
        let value = self.value(at)?;
        let value = value.trim_end_matches("/*");
        path::resolve(if value.starts_with('.') { self.folder } else { self.scope }, value.trim_start_matches('/'))
    }

    /// The positions at which the items inside the bracket at `open` start.
    fn items(&self, open: usize) -> Vec<usize> {
        let tokens = &self.tokens;
        let inside = std::iter::successors(Some(open + 1), |&at| Some(tokens.after(at)));
        inside
            .take_while(|&at| at < tokens.partner(open))
            .filter(|&at| at == open + 1 || tokens.is(at - 1, b','))
            .collect()
    }

    /// Reads `{ name: path }` or `[{ find: name, replacement: path }]`.
    fn table(&mut self, open: usize) {
        for item in self.items(open) {
            let entry = if self.tokens.opens(item, b'{') {
                let fields = self.items(item);
                let field = |name: &str| fields.iter().find(|&&at| self.tokens.word(at) == name).map(|at| at + 2);
                field("find").filter(|&at| self.tokens.sort(at) == Sort::Text).zip(field("replacement"))
            } else {
                self.tokens.is(item + 1, b':').then_some((item, item + 2))
            };
            self.found.extend(entry.and_then(|(name, value)| self.alias(name, value)));
        }
    }

    fn alias(&self, name: usize, value: usize) -> Option<Alias> {
        let name = self.tokens.text(name).unwrap_or(self.tokens.word(name));
        let exact = name.len() > 1 && name.ends_with('$');
        let name = if exact { &name[..name.len() - 1] } else { name.trim_end_matches('*').trim_end_matches('/') };
        (!name.is_empty()).then_some(Alias { name: name.to_owned(), target: self.target(value)?, exact })
    }
}
