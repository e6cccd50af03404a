//! Strings: their quotes, their own text, and what is interpolated.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{InterpolatedStringElement, InterpolatedStringElements, StringFlags, StringLike, StringLikePart};
use ruff_text_size::{Ranged, TextRange};

use super::names::{Field, Kind};
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn strings(&mut self, field: Field, strings: StringLike<'_>) {
        if strings.is_implicit_concatenated() {
            self.node(Kind::ConcatenatedString, field, strings.range(), |out| {
                strings.parts().for_each(|part| out.string(Field::None, part));
            });
        } else {
            strings.parts().for_each(|only| self.string(field, only));
        }
    }

    fn string(&mut self, field: Field, string: StringLikePart<'_>) {
        let (range, flags) = (string.range(), string.flags());
        // A string that is not closed lacks some of its quotes.
        let start = range.end().min(range.start() + flags.opener_len());
        let is_closed =
            self.text.get(start.into()..range.end().into()).is_some_and(|it| it.ends_with(flags.quote_str()));
        let end = if is_closed { range.end() - flags.quote_len() } else { range.end() };
        self.node(Kind::String, field, range, |out| {
            out.leaf(Kind::StringStart, Field::None, TextRange::new(range.start(), start));
            match string {
                StringLikePart::FString(it) => out.interpolated(&it.elements),
                StringLikePart::TString(it) => out.interpolated(&it.elements),
                _ => out.leaf(Kind::StringContent, Field::None, TextRange::new(start, end)),
            }
            out.leaf(Kind::StringEnd, Field::None, TextRange::new(end, range.end()));
        });
    }

    fn interpolated(&mut self, elements: &InterpolatedStringElements) {
        for element in elements {
            let InterpolatedStringElement::Interpolation(it) = element else {
                self.leaf(Kind::StringContent, Field::None, element.range());
                continue;
            };
            self.node(Kind::Interpolation, Field::None, it.range, |out| {
                out.expression(Field::Expression, &it.expression);
                out.eat(TokenKind::Equal);
                if !it.conversion.is_none() {
                    out.open_here(Kind::TypeConversion, Field::None);
                    out.token(Field::None);
                    out.token(Field::None);
                    out.close();
                }
                if let Some(format) = &it.format_spec {
                    out.open_here(Kind::FormatSpecifier, Field::None);
                    out.interpolated(&format.elements);
                    out.close_at(format.end());
                }
            });
        }
    }
}
