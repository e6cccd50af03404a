//! What an import does, and what runs when a file is loaded.

/// How code gets loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent traits")]
pub struct Loading {
    /// What an import does.
    pub import: ImportEffect,
    /// Who else can use a name that a file imports.
    pub import_scope: ImportScope,
    /// Whether a running program can find and load its code by name.
    pub by_name: bool,
    /// How the names of those standard packages start whose import registers something for the whole program.
    pub registering_packages: &'static [&'static str],
    /// Whether files are read one after another, so that a cycle among them can fail.
    pub is_ordered: bool,
    /// Whether an import inside a function is mostly there to get round a cycle, and not to load on demand.
    pub defers_for_cycles: bool,
    /// Where a program starts.
    pub start: Start,
    /// When the value of a top-level variable is computed.
    pub initializers: Initializers,
    /// Whether a top-level definition can do more, when its file loads, than come to exist.
    pub definitions_have_effects: bool,
    /// Whether functions that nothing calls run on load, in place of top-level statements and class bodies.
    pub has_init_functions: bool,
    /// Whether a field's value is computed with its class, even if it is not static.
    pub fields_run_with_class: bool,
    /// How the names of the files end that only declare types, and never run.
    pub declaration_endings: &'static [&'static str],
    /// The files that speak for the package around them.
    pub package_files: Option<PackageFiles>,
}

impl Loading {
    /// Imports only give names, and code may be found by its name.
    pub const NEUTRAL: Self = Self {
        import: ImportEffect::Names,
        import_scope: ImportScope::File,
        by_name: true,
        registering_packages: &[],
        is_ordered: true,
        defers_for_cycles: false,
        start: Start::Script { gateway: None },
        initializers: Initializers::OnUse,
        definitions_have_effects: false,
        has_init_functions: false,
        fields_run_with_class: false,
        declaration_endings: &[],
        package_files: None,
    };

    /// Whether a library gets at a type only if it is named, given or scanned for, since defining it tells nobody.
    pub fn finds_only_named_types(&self) -> bool {
        self.by_name && !self.definitions_have_effects
    }

    /// Whether the file at `path` only declares types.
    pub fn only_declares(&self, path: &str) -> bool {
        self.declaration_endings.iter().any(|ending| path.ends_with(ending))
    }
}

/// The names, without their extension, of the files that speak for a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackageFiles {
    /// It runs when anything in the package is loaded.
    pub initializer: &'static str,
    /// It runs when the package is started as a program.
    pub program: &'static str,
}

/// What an import does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImportEffect {
    /// It only gives a shorter name to what could be used without it.
    Names,
    /// It runs one file, and is the only way to that file's definitions.
    RunsFile,
    /// It loads all the files of a folder, which are compiled as one unit.
    RunsPackage,
    /// It pastes in a header, which is named with its extension and declares what another file defines.
    PastesHeader,
}

/// Who can use a name that a file imports, besides the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportScope {
    /// Nobody, unless it is exported again.
    File,
    /// Whoever imports the file.
    Importers,
    /// The modules inside it, and any module if the import is public.
    InnerModules,
    /// Every file of the project, if the import is marked so.
    Project,
}

/// When the value of a top-level variable is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initializers {
    /// When it is compiled or first used.
    OnUse,
    /// When its file loads.
    OnLoad,
    /// When its file loads, but lines after the first are mostly the bodies of callbacks.
    FirstLineOnLoad,
}

/// Where a program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At any `main`.
    Main,
    /// At the `main` of a file that the build names.
    DeclaredMain,
    /// At a `main`, unless a library keeps it for its self-test.
    UnusedMain,
    /// At a file of this name.
    File(&'static str),
    /// At a file that is named as programs are.
    Script {
        /// How the names of the files end that hand an application to a server.
        gateway: Option<&'static str>,
    },
}
