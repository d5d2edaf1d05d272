//! Turns a pest error into words: what was expected, and what stands there instead.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Rule, is_word_byte};
use crate::error::did_you_mean;

/// The words that start a statement, each of which is reserved.
pub(crate) const STATEMENT_WORDS: [&str; 13] = [
    "assert",
    "class",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "foreach",
    "if",
    "include",
    "let",
    "multiclass",
];

const MEMBER_WORDS: [&str; 4] = ["assert", "defvar", "dump", "let"];

/// The word or the one character that `text` starts with.
fn first_token(text: &str) -> &str {
    let text = text.trim_start_matches(' ');
    let word = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
    &text[..text.ceil_char_boundary(word.max(1))]
}

/// The offset of the mistake in `text`, which was parsed as a `start`, and its message.
pub(super) fn describe(error: &Error<Rule>, start: Rule, text: &str) -> (usize, String) {
    let first = first_token(text);
    if start == Rule::member && STATEMENT_WORDS.contains(&first) && !MEMBER_WORDS.contains(&first) {
        return (0, format!("`{first}` cannot stand in the body of a record; is a `}}` missing?"));
    }
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { message } => return (offset, message.clone()),
    };
    // A rule that stands for a whole kind of thing makes the rules for its first tokens redundant.
    let general = [Rule::want_member, Rule::want_value, Rule::want_type].into_iter().find(|rule| rules.contains(rule));
    let mut wanted: Vec<&str> = general.as_ref().map_or(&rules[..], std::slice::from_ref).iter().map(words).collect();
    wanted.sort_unstable();
    wanted.dedup();

    let token = first_token(&text[offset..]);
    let found = match token {
        "" => "the end of the file".to_owned(),
        "\"" => "a string".to_owned(),
        _ if token.is_ascii() && !token.starts_with(char::is_control) => format!("`{token}`"),
        _ => format!("the character `{}`", token.escape_unicode()),
    };
    let hint = if rules.contains(&Rule::want_statement) { did_you_mean(token, STATEMENT_WORDS) } else { String::new() };
    (offset, format!("expected {}, found {found}{hint}", wanted.join(" or ")))
}

fn words(rule: &Rule) -> &'static str {
    match rule {
        Rule::want_statement => "a statement such as `class` or `def`",
        Rule::want_member => "a field, `let`, `defvar`, `assert`, `dump` or `}`",
        Rule::want_type | Rule::type_argument | Rule::declaration | Rule::defset => "a type",
        Rule::want_semi => "`;`",
        Rule::want_colon => "`:`",
        Rule::want_comma => "`,`",
        Rule::want_equals => "`=`",
        Rule::want_left_angle | Rule::list_type | Rule::bits_type => "`<`",
        Rule::want_left_paren => "`(`",
        Rule::want_right_angle => "`,` or `>`",
        Rule::want_right_brace => "`,` or `}`",
        Rule::want_right_bracket => "`,` or `]`",
        Rule::want_right_paren => "`,` or `)`",
        Rule::want_in => "`in`",
        Rule::want_then => "`then`",
        Rule::block => "`{`",
        Rule::integer | Rule::negated_end => "a number",
        Rule::label | Rule::lone_label => "a name that starts with `$`",
        Rule::operator | Rule::operation => "the name of an operator",
        Rule::ident | Rule::field | Rule::binding | Rule::let_in | Rule::let_field | Rule::foreach => "a name",
        Rule::class | Rule::multiclass | Rule::def | Rule::defm | Rule::defvar | Rule::deftype => "a name",
        _ => "a value",
    }
}
