//! Reads the syntax of a layout, and settles all of it that the instruction's signature decides.

use super::Scope;
use super::fields::NOWHERE;

/// As the engine's `Token`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Text(String),
    Operand(u8),
    Bits(u8, u8, u8),
    Inverse(u8, u8),
    Limit(u8, i64),
    Test(u8, i64),
    Open,
    Close,
}

type Result<T> = std::result::Result<T, String>;

const MAX_DEPTH: usize = 8;

/// A stretch of the syntax.
#[derive(Default)]
struct Text {
    tokens: Vec<Token>,
    /// It names an operand that the instruction lacks.
    lacks_operand: bool,
    /// It takes something other than 0 from a `given` constant.
    is_certain: bool,
    /// The first name of a missing operand that it would print.
    unknown: Option<String>,
}

impl Text {
    fn push(&mut self, token: Token) {
        match (self.tokens.last_mut(), token) {
            (Some(Token::Text(before)), Token::Text(text)) => before.push_str(&text),
            (_, token) => self.tokens.push(token),
        }
    }

    fn append(&mut self, other: Text) {
        self.is_certain |= other.is_certain;
        self.unknown = self.unknown.take().or(other.unknown);
        other.tokens.into_iter().for_each(|token| self.push(token));
    }
}

/// What a name in the syntax stands for.
#[derive(Clone, Copy)]
enum Names<'a> {
    Operands(&'a Scope<'a>),
    /// Those of the matcher at this position.
    Parts(&'a Scope<'a>, usize),
    /// The one number of a coding's case.
    Case,
}

pub(super) fn parse(syntax: &str, scope: &Scope) -> Result<Vec<Token>> {
    let text = read(&mut &*syntax, Names::Operands(scope), None, 0)?;
    text.unknown.map_or(Ok(text.tokens), |name| Err(format!("the syntax has `${name}`, which is no result or operand")))
}

pub fn parse_case(syntax: &str) -> Result<Vec<Token>> {
    Ok(read(&mut &*syntax, Names::Case, None, 0)?.tokens)
}

/// Reads up to and including `closer`.
fn read(rest: &mut &str, names: Names, closer: Option<char>, depth: usize) -> Result<Text> {
    if depth > MAX_DEPTH {
        return Err("the syntax is nested too deeply".to_owned());
    }
    let mut text = Text::default();
    loop {
        let Some(next) = rest.chars().next() else {
            return closer.map_or(Ok(text), |closer| Err(format!("the syntax lacks a `{closer}`")));
        };
        *rest = &rest[next.len_utf8()..];
        match next {
            _ if Some(next) == closer => return Ok(text),
            '$' => reference(rest, names, &mut text, depth)?,
            '{' => {
                let inner = read(rest, names, Some('}'), depth + 1)?;
                if !inner.lacks_operand {
                    text.append(inner);
                }
            }
            '<' => {
                let mut inner = read(rest, names, Some('>'), depth + 1)?;
                if inner.is_certain {
                    text.append(inner);
                } else if inner.tokens.iter().any(|token| !matches!(token, Token::Text(_))) {
                    inner.tokens.insert(0, Token::Open);
                    inner.push(Token::Close);
                    text.append(inner);
                }
            }
            _ => text.push(Token::Text(next.to_string())),
        }
    }
}

/// Reads what follows a `$`.
fn reference(rest: &mut &str, names: Names, text: &mut Text, depth: usize) -> Result<()> {
    let end_of_name = |text: &str| text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let (whole, braced) = (*rest, rest.strip_prefix('{').and_then(|rest| rest.split_once('}')));
    let reference;
    (reference, *rest) = braced.unwrap_or_else(|| whole.split_at(end_of_name(whole)));
    let (name, selector) = reference.split_at(end_of_name(reference));
    let (position, given) = match names {
        Names::Case => (Some(0), None),
        Names::Parts(scope, whole) => (scope.part(whole, name), None),
        Names::Operands(_) if name == "label" => (Some(NOWHERE.into()), None),
        Names::Operands(scope) => {
            text.lacks_operand |= scope.split(name).is_none() && scope.given(name).is_none();
            let whole = scope.whole(name).filter(|_| selector.is_empty());
            let matcher = whole.and_then(|whole| scope.slots[whole].matcher).filter(|one| !one.syntax.is_empty());
            if let Some((whole, matcher)) = whole.zip(matcher) {
                text.append(read(&mut &*matcher.syntax, Names::Parts(scope, whole), None, depth + 1)?);
                return Ok(());
            }
            (scope.position(name), scope.given(name))
        }
    };
    let token =
        select(position.unwrap_or(0) as u8, selector).ok_or_else(|| format!("`${{{reference}}}` is malformed"))?;
    if position.is_some() {
        text.push(token);
        return Ok(());
    }
    let value = given.unwrap_or(0);
    let (taken, printed) = match token {
        Token::Test(_, mask) => (value & mask, None),
        Token::Inverse(_, bit) => (value >> bit & 1, Some(!value >> bit & 1)),
        Token::Bits(_, bit, width) => (value >> bit & !(-1 << width), Some(value >> bit & !(-1 << width))),
        _ => {
            text.unknown = text.unknown.take().or(given.is_none().then(|| name.to_owned()));
            (value, Some(value))
        }
    };
    text.is_certain |= taken != 0;
    printed.into_iter().for_each(|number| text.push(Token::Text(number.to_string())));
    Ok(())
}

fn select(operand: u8, selector: &str) -> Option<Token> {
    let small = |text: &str| text.parse::<u8>().ok().filter(|&number| number < 64);
    Some(match selector.split_at_checked(1) {
        None if selector.is_empty() => Token::Operand(operand),
        Some(("?", "")) => Token::Test(operand, -1),
        Some(("?", bit)) => Token::Test(operand, 1 << small(bit)?),
        Some(("%", mask)) => Token::Limit(operand, i64::from_str_radix(mask, 16).ok()?),
        Some(("!", bit)) => Token::Inverse(operand, small(bit)?),
        Some(("#", bits)) => {
            let (bit, width) = bits.split_once(':').unwrap_or((bits, "1"));
            Token::Bits(operand, small(bit)?, small(width)?)
        }
        _ => return None,
    })
}
