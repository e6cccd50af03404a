//! What `Gemfile.lock` and `Gemfile` pin.

use super::gems::letters;
use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, Tree};
use crate::path;

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile { is_named: |name| matches!(name, "Gemfile.lock" | "gems.locked"), kind: PinKind::Lock, parse: lock },
        PinFile { is_named: |name| matches!(name, "Gemfile" | "gems.rb"), kind: PinKind::List, parse: gemfile },
    ],
    provides: |package, imported| letters(package) == letters(imported),
    acts_unimported,
};

/// `Bundler.require` loads every gem, and a gem that is loaded can change any class.
fn acts_unimported(tree: &Tree<'_>, gem: &str) -> bool {
    let mut importers =
        tree.graph.external().iter().filter(|import| &*import.name == "bundler").map(|one| tree.path(one.file));
    let mut applications = tree.paths.iter().filter(|path| path::name(path) == "application.rb");
    let requires_all = |path: &str| tree.text("", path).contains("Bundler.require");
    gem.starts_with("rspec")
        || matches!(gem, "minitest" | "test-unit" | "activesupport")
        || importers.any(requires_all)
        || applications.any(|path| requires_all(path))
}

/// Sections at the margin. In those of a source, each gem is at four spaces, and what it needs at six.
fn lock(text: &str) -> Result<Pins, String> {
    let mut pins = Pins::default();
    let (mut section, mut source, mut gem) = ("", String::new(), "");
    let mut is_whole = false;
    for (index, line) in text.lines().map(str::trim_end).enumerate().filter(|(_, line)| !line.is_empty()) {
        let entry = line.trim_start();
        let name = entry.split([' ', '!']).next().unwrap_or_default();
        match (section, line.len() - entry.len()) {
            (_, 0) if entry.chars().all(|letter| letter.is_ascii_uppercase() || letter == ' ') => {
                section = entry;
                source.clear();
                is_whole |= section == "DEPENDENCIES";
            }
            ("GEM" | "GIT" | "PATH", 2) => source.push_str(entry),
            ("GEM" | "GIT" | "PATH", 4) => {
                gem = name;
                if section == "PATH" && source.starts_with("remote: .specs:") {
                    pins.own.insert(gem.to_owned());
                    pins.settings.push(entry.to_owned());
                } else {
                    pins.pin(gem, format!("{source} {entry}"));
                }
            }
            ("GEM" | "GIT" | "PATH", 6) => {
                pins.link(gem, name);
                if pins.own.contains(gem) {
                    pins.pin_direct(name, format!("{gem} {entry}"));
                } else {
                    pins.pin(gem, entry.to_owned());
                }
            }
            ("DEPENDENCIES", 2) => pins.pin_direct(name, entry.to_owned()),
            ("CHECKSUMS", 2) => pins.pin(name, entry.to_owned()),
            ("" | "GEM" | "GIT" | "PATH" | "DEPENDENCIES", _) | (_, 0) => {
                return Err(format!("line {} is no section or entry", index + 1));
            }
            _ => pins.settings.push(format!("{section} {entry}")),
        }
    }
    if is_whole { Ok(pins) } else { Err("it has no DEPENDENCIES".to_owned()) }
}

#[expect(clippy::unnecessary_wraps, reason = "every format has this signature")]
fn gemfile(text: &str) -> Result<Pins, String> {
    let mut pins = Pins::default();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let is_plain_call = (line.starts_with("gem \"") || line.starts_with("gem '")) && !line.contains([';', '{']);
        match line.split(['"', '\'']).nth(1).filter(|_| is_plain_call) {
            // The count of other lines stands for the group that it is in.
            Some(name) => pins.pin_direct(name, format!("{} {line}", pins.settings.len())),
            None => pins.settings.push(line.to_owned()),
        }
    }
    Ok(pins)
}
