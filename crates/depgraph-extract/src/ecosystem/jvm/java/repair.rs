//! Rewrites what the grammar lacks of recent Java. Names are read from the real text, so only the shape must hold.

use crate::ecosystem::managed::{blank_literals, words};
use crate::facts::Span;
use crate::text::is_word_byte;

/// How far the end of a module's name is looked for, which keeps a broken line linear.
const LONGEST_NAME: usize = 256;

pub(super) fn repair(text: &mut [u8], _errors: &[Span]) {
    let code = blank_literals(text);
    let next_byte = |at: usize| code[at..].trim_ascii_start().first().copied();
    let previous_byte = |at: usize| code[..at].trim_ascii_end().last().copied();
    let mut previous = 0..0;
    // Between `case` or `instanceof` and the end of its pattern.
    let (mut in_pattern, mut depth) = (false, 0_usize);
    for word in words(&code) {
        let gap = &code[previous.end..word.start];
        for byte in gap.iter().filter(|_| in_pattern) {
            depth = depth.saturating_add_signed(isize::from(*byte == b'(') - isize::from(*byte == b')'));
        }
        in_pattern &= !gap.iter().any(|byte| b";{:-&|?".contains(byte));
        match &code[word.clone()] {
            b"case" | b"instanceof" => (in_pattern, depth) = (true, 0),
            b"when" => in_pattern = false,
            // `import module java.base;`
            b"module" if &code[previous.clone()] == b"import" && next_byte(word.end).is_some_and(is_word_byte) => {
                let length =
                    code[word.end..].iter().take(LONGEST_NAME).take_while(|byte| !b";\n".contains(byte)).count();
                text[previous.start..word.end + length].fill(b' ');
            }
            // A statement may come before `super(…)` or `this(…)`.
            b"super" | b"this"
                if next_byte(word.end) == Some(b'(') && matches!(previous_byte(word.start), Some(b';' | b'}')) =>
            {
                text[word.start] = b'_';
            }
            b"final" if in_pattern => text[word.clone()].fill(b' '),
            // `case A _, B _`
            b"_" if in_pattern
                && depth == 0
                && (next_byte(word.end) == Some(b',') || previous_byte(previous.start) == Some(b',')) =>
            {
                text[word.start] = b' ';
            }
            // A qualified record pattern becomes one identifier.
            _ if in_pattern && next_byte(word.end) == Some(b'(') => {
                let length =
                    code[..word.start].iter().rev().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count();
                text[word.start - length..word.start]
                    .iter_mut()
                    .filter(|byte| **byte == b'.')
                    .for_each(|dot| *dot = b'_');
            }
            // `String @Nullable ... rest`
            _ if gap.ends_with(b"@") && code[word.end..].trim_ascii_start().starts_with(b"...") => {
                let dots = code.len() - code[word.end..].trim_ascii_start().len();
                text[dots..dots + 3].copy_from_slice(b"[ ]");
            }
            _ => {}
        }
        previous = word;
    }
}
