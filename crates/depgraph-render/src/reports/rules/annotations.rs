//! Diagnostics as workflow commands, which GitHub Actions shows beside the lines of a pull request.

use std::io::{self, Write};

use depgraph_core::{Diagnostic, Severity};

use crate::{Options, printable};

/// Writes one annotation for each diagnostic.
pub fn annotations<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    for diagnostic in diagnostics {
        let command = match diagnostic.severity {
            Severity::Error | Severity::Critical => "error",
            Severity::Warning => "warning",
            _ => "notice",
        };
        let mut lines = vec![diagnostic.message.clone()];
        for step in &diagnostic.related {
            lines.push(format!("{}:{}  {}", options.repository_path(&step.file), step.line, step.text));
        }
        lines.extend(diagnostic.help.clone());
        let message = lines.iter().map(|line| data(line)).collect::<Vec<_>>().join("%0A");
        let file = property(&options.repository_path(&diagnostic.location.file));
        let line = diagnostic.location.line.max(1);
        writeln!(out, "::{command} file={file},line={line},title={}::{message}", property(&diagnostic.rule))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use depgraph_core::Location;

    use super::*;

    #[test]
    fn a_name_cannot_start_another_command() {
        let place = Location::new("a,b:\n::stop.py", 0, "");
        let diagnostic = Diagnostic::new("r", Severity::Style, place, "100%\n::error::x").with_help("mend it");
        let mut out = Vec::new();
        annotations([&diagnostic], &Options::default(), &mut out).unwrap();
        let expected = "::notice file=a%2Cb%3A\\n%3A%3Astop.py,line=1,title=r::100%25\\n::error::x%0Amend it\n";
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
