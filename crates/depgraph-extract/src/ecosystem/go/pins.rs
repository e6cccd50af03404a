//! What `go.mod` and `go.sum` pin. Neither says which module needs which.

use super::manifest::words;
use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling};

pub(super) static TOOLING: Tooling = Tooling {
    runs: super::runners::runs,
    pin_files: &[
        PinFile { is_named: |name| name == "go.mod", kind: PinKind::List, parse: requirements },
        PinFile { is_named: |name| matches!(name, "go.sum" | "go.work.sum"), kind: PinKind::List, parse: checksums },
    ],
    ..Tooling::NONE
};

fn requirements(text: &str) -> Result<Pins, String> {
    let (mut pins, mut block) = (Pins::default(), None);
    for (index, line) in text.lines().enumerate() {
        let words = words(line);
        match (block, &words[..]) {
            (_, []) | (None, [_, "(", ")"]) => {}
            (None, &[verb, "("]) => block = Some(verb),
            (Some(_), [")"]) => block = None,
            (None, &["require", module, version]) | (Some("require"), &[module, version])
                if version.starts_with('v') =>
            {
                pins.pin_direct(module, version.to_owned());
            }
            (None, ["require", ..]) | (Some("require"), _) => {
                return Err(format!("line {} is no requirement", index + 1));
            }
            _ => pins.settings.push([block.as_slice(), &words].concat().join(" ")),
        }
    }
    match block {
        Some(verb) => Err(format!("its `{verb}` block is never closed")),
        None => Ok(pins),
    }
}

fn checksums(text: &str) -> Result<Pins, String> {
    let mut pins = Pins::default();
    for (index, line) in text.lines().enumerate() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            // Only the module's own `go.mod` was read, and none of its code.
            [_, version, _] if version.ends_with("/go.mod") => {}
            [module, version, hash] => pins.pin(module, format!("{version} {hash}")),
            _ => return Err(format!("line {} is no checksum", index + 1)),
        }
    }
    Ok(pins)
}
