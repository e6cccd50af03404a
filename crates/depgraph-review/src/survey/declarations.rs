//! What manifests and settings say and no import shows: the drivers that are loaded by name, the database that is
//! configured, and the commands that a package installs.

use super::{file_name, has_extension, is_aside, is_for_development};
use crate::Subject;

/// The keys of a setting whose value starts with the name of a database.
const DATABASE_KEYS: [&str; 6] = ["adapter", "db_connection", "database_url", "provider", "url", "jdbc-url"];

/// A word, and the file that has it.
pub type Mention<'a> = (String, &'a str);

#[derive(Default)]
pub struct Declarations<'a> {
    /// The packages that the product needs when it runs.
    pub packages: Vec<Mention<'a>>,
    /// The adapters and URL schemes of the databases in its settings.
    pub databases: Vec<Mention<'a>>,
    /// The ends of the paths of the files that its commands start.
    pub commands: Vec<String>,
}

impl<'a> Declarations<'a> {
    pub(super) fn find(subject: &Subject<'a>) -> Self {
        let mut found = Self::default();
        for path in subject.paths.iter().filter(|path| !is_aside(path) && !is_for_development(path)) {
            let text = || (subject.read)(path).unwrap_or_default();
            let packages = match file_name(path) {
                "package.json" => found.read_package_json(path, &text()),
                "pyproject.toml" => found.read_pyproject(&text()),
                "Gemfile" => gems(&text()),
                _ if path.contains("requirements") && has_extension(path, &["txt", "in"]) => {
                    text().lines().map(requirement).collect()
                }
                _ if has_extension(path, &["csproj"]) => text().lines().filter_map(package_reference).collect(),
                name if is_settings(name) => {
                    found.databases.extend(text().lines().filter_map(database).map(|word| (word, path.as_str())));
                    continue;
                }
                _ => continue,
            };
            found.packages.extend(packages.into_iter().map(|package| (package, path.as_str())));
        }
        found
    }

    fn read_package_json(&mut self, path: &str, text: &str) -> Vec<String> {
        let manifest: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
        let (folder, bin) = (path.trim_end_matches("package.json"), &manifest["bin"]);
        let files = bin.as_object().into_iter().flat_map(|commands| commands.values()).chain([bin]);
        self.commands
            .extend(files.filter_map(|file| Some(format!("{folder}{}", file.as_str()?.trim_start_matches("./")))));
        manifest["dependencies"].as_object().into_iter().flat_map(|packages| packages.keys().cloned()).collect()
    }

    fn read_pyproject(&mut self, text: &str) -> Vec<String> {
        let manifest: serde_json::Value = toml::from_str(text).unwrap_or_default();
        let (project, poetry) = (&manifest["project"], &manifest["tool"]["poetry"]);
        let scripts = [project, poetry].into_iter().filter_map(|table| table["scripts"].as_object()).flatten();
        for module in scripts.filter_map(|(_, target)| target.as_str()?.split(':').next()) {
            let module = module.replace('.', "/");
            self.commands.extend([format!("{module}.py"), format!("{module}/__init__.py")]);
        }
        let listed = project["dependencies"].as_array().into_iter().flatten().filter_map(|line| line.as_str());
        let named = poetry["dependencies"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        listed.chain(named).map(requirement).collect()
    }
}

fn is_settings(name: &str) -> bool {
    let is_spring = name.starts_with("application") && has_extension(name, &["properties", "yml", "yaml"]);
    is_spring
        || name.starts_with("database.yml")
        || has_extension(name, &["prisma"])
        || matches!(name, ".env.example" | ".env.sample" | ".env.dist" | "alembic.ini")
}

/// `psycopg` for `psycopg[binary]>=3`.
fn requirement(line: &str) -> String {
    line.trim().split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next().unwrap_or_default().to_lowercase()
}

fn package_reference(line: &str) -> Option<String> {
    Some(line.trim().strip_prefix("<PackageReference Include=\"")?.split('"').next()?.to_owned())
}

/// The gems that are not just for development or tests.
fn gems(gemfile: &str) -> Vec<String> {
    let is_aside =
        |line: &str| (line.contains(":development") || line.contains(":test")) && !line.contains(":production");
    let (mut gems, mut in_group) = (Vec::new(), false);
    for line in gemfile.lines() {
        if line.starts_with("group") || line.starts_with("end") {
            in_group = is_aside(line);
        } else if line.trim().starts_with("gem ") && !in_group && !is_aside(line) {
            gems.extend(line.split(['"', '\'']).nth(1).map(str::to_owned));
        }
    }
    gems
}

/// `mysql2` for `adapter: mysql2`, and `postgresql` for `spring.datasource.url=jdbc:postgresql://db/shop`.
fn database(line: &str) -> Option<String> {
    let (key, value) = line.trim().split_once([':', '='])?;
    let key = key.trim().rsplit('.').next().filter(|_| !line.trim().starts_with(['#', '/']))?;
    let value = value.trim().trim_matches(['"', '\'']);
    let value = value.split_once("jdbc:").map_or(value, |(_, url)| url);
    let word = value.split([':', '+', ' ']).next()?;
    DATABASE_KEYS.contains(&key.to_lowercase().as_str()).then(|| word.to_owned())
}
