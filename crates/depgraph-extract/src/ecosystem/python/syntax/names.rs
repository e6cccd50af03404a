//! The kinds and fields of Python's tree, and their numbers.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::syntax::tree::Names;

/// Declares an enum whose variants are named in the tree in snake case.
macro_rules! names {
    ($name:ident { $($variant:ident)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum $name { $($variant),* }

        impl $name {
            const ALL: &[&str] = &[$(stringify!($variant)),*];
        }
    };
}

names!(Kind {
    AliasedImport ArgumentList AsPattern AsPatternTarget AssertStatement Assignment Attribute AugmentedAssignment Await
    BinaryOperator Block BooleanOperator BreakStatement Call CaseClause CasePattern ClassDefinition ClassPattern Comment
    ComparisonOperator ConcatenatedString ConditionalExpression ConstrainedType ContinueStatement DecoratedDefinition
    Decorator DefaultParameter DefaultType DeleteStatement DictPattern Dictionary DictionaryComprehension
    DictionarySplat DictionarySplatPattern DottedName ElifClause Ellipsis ElseClause Error ExceptClause ExpressionList
    ExpressionStatement False FinallyClause Float ForInClause ForStatement FormatSpecifier FunctionDefinition
    FutureImportStatement GeneratorExpression GenericType GlobalStatement Identifier IfClause IfStatement
    ImportFromStatement ImportStatement Integer Interpolation KeywordArgument KeywordPattern KeywordSeparator Lambda
    LambdaParameters List ListComprehension ListPattern ListSplat ListSplatPattern MatchStatement Module NamedExpression
    None NonlocalStatement NotOperator Pair Parameters ParenthesizedExpression PassStatement PatternList
    PositionalSeparator RaiseStatement RelativeImport ReturnStatement Set SetComprehension Slice SplatPattern String
    StringContent StringEnd StringStart Subscript True TryStatement Tuple TuplePattern Type TypeAliasStatement
    TypeConversion TypeParameter TypedDefaultParameter TypedParameter UnaryOperator UnionPattern UnionType
    WhileStatement WildcardImport WithClause WithItem WithStatement Yield
});

names!(Field {
    None Alias Alternative Argument Arguments Attribute Body Cause Condition Consequence Definition Expression Function
    Guard Key Left ModuleName Name Object Operator Parameters ReturnType Right Subject Subscript Superclasses Type
    TypeParameters Value
});

/// The anonymous tokens. The first stands for any other.
const TOKENS: &str = "? ( ) [ ] { } , : ; . = -> @ := * ** + - / // % | & ^ ~ << >> < > <= >= == != += -= *= /= //= %= \
                      |= &= ^= <<= >>= **= @= and as assert async await break case class continue def del elif else \
                      except finally for from global if import in is lambda lazy match nonlocal not or pass raise \
                      return try type while with yield";

pub(in super::super) static NAMES: LazyLock<Names> = LazyLock::new(|| Names {
    kinds: (Kind::ALL.iter().map(|name| (snake_case(name), true)))
        .chain(TOKENS.split(' ').map(|token| (token, false)))
        .collect(),
    fields: Field::ALL.iter().map(|name| snake_case(name)).collect(),
});

/// The number of the kind of an anonymous token.
pub(super) fn token_kind(text: &str) -> u16 {
    const FIRST: u16 = Kind::ALL.len() as u16;
    static NUMBERS: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| TOKENS.split(' ').zip(FIRST..).collect());
    NUMBERS.get(text).copied().unwrap_or(FIRST)
}

fn snake_case(name: &str) -> &'static str {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && !snake.is_empty()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake.leak()
}
