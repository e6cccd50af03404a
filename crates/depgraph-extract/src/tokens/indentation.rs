//! Python's logical lines, by the rules of its own lexer. The grammar accepts indentation that Python refuses.

/// Follows the tokens of one file.
#[derive(Default)]
pub(super) struct Indentation<'a> {
    /// The white space of each open level but the outermost.
    levels: Vec<&'a str>,
    open_brackets: usize,
    /// The end of the last token.
    end: usize,
    /// Whether some line is not indented as the blocks around it call for.
    pub is_faulty: bool,
}

impl<'a> Indentation<'a> {
    /// Takes the next token, which lies inside so many `blocks`, and says whether it starts a logical line.
    pub(super) fn advance(&mut self, source: &'a str, token: std::ops::Range<usize>, blocks: usize) -> bool {
        let gap = source.get(self.end..token.start).unwrap_or_default();
        let is_continued = self.open_brackets > 0 || gap.trim_start_matches([' ', '\t']).starts_with('\\');
        let starts_line = !is_continued && (self.end == 0 || gap.contains('\n'));
        if starts_line {
            self.indent(gap.rsplit(['\n', '\x0c']).next().unwrap_or_default());
            self.is_faulty |= self.levels.len() != blocks;
        }
        match source.get(token.clone()) {
            Some("(" | "[" | "{") => self.open_brackets += 1,
            Some(")" | "]" | "}") => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        self.end = token.end;
        starts_line
    }

    fn indent(&mut self, space: &'a str) {
        let mut dedented = false;
        while self.levels.pop_if(|level| !space.starts_with(*level)).is_some() {
            dedented = true;
        }
        if space != self.levels.last().copied().unwrap_or_default() {
            self.is_faulty |= dedented;
            self.levels.push(space);
        }
    }
}
