//! Runs the pest grammar over the spliced text, one statement or body member at a time.
//!
//! Each match becomes an [`Item`]: its pairs in one vector, walked with handles that are free to copy.

use std::borrow::Cow;

use pest::{Parser as _, Token};

use super::{Pos, Sources, Spliced, expected, is_word_byte};
use crate::error::Result;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
pub(crate) struct Grammar;

pub(crate) struct Parser<'s> {
    spliced: &'s Spliced,
    sources: &'s Sources,
    at: usize,
}

impl<'s> Parser<'s> {
    pub fn new(spliced: &'s Spliced, sources: &'s Sources) -> Self {
        Self { spliced, sources, at: 0 }
    }

    /// Where the next item starts.
    pub fn pos(&self) -> Pos {
        Pos(self.at as u32)
    }

    fn rest(&self) -> &'s str {
        &self.spliced.text[self.at..]
    }

    /// Whether all the text is read. A text that the preprocessor cut short ends in its error.
    pub fn at_end(&self) -> Result<bool> {
        match &self.spliced.error {
            Some(error) if self.rest().is_empty() => Err(error.clone()),
            _ => Ok(self.rest().is_empty()),
        }
    }

    pub fn at_else(&self) -> bool {
        self.rest().strip_prefix("else").is_some_and(|rest| !rest.bytes().next().is_some_and(is_word_byte))
    }

    pub fn at_semicolon(&self) -> bool {
        self.rest().starts_with(';')
    }

    /// Parses the next `Rule::statement` or `Rule::member`.
    pub fn next(&mut self, rule: Rule) -> Result<Item<'s>> {
        let pairs = Grammar::parse(rule, self.rest()).map_err(|error| {
            let (offset, message) = expected::describe(&error, rule, self.rest());
            match &self.spliced.error {
                Some(error) if offset == self.rest().len() => error.clone(),
                _ => self.sources.error(Pos((self.at + offset) as u32), message),
            }
        })?;
        let tokens = pairs.tokens();
        let mut pairs: Vec<Pair> = Vec::with_capacity(tokens.len() / 2);
        // Until a pair ends, its `after` holds the index of its parent.
        let mut open = 0;
        for token in tokens {
            match token {
                Token::Start { rule, pos } => {
                    pairs.push(Pair { rule, start: (self.at + pos.pos()) as u32, end: 0, after: open });
                    open = pairs.len() as u32 - 1;
                }
                Token::End { pos, .. } => {
                    let after = pairs.len() as u32;
                    let pair = &mut pairs[open as usize];
                    (open, pair.after, pair.end) = (pair.after, after, (self.at + pos.pos()) as u32);
                }
            }
        }
        let item = Item { text: &self.spliced.text, start: self.pos(), pairs };
        // The semicolon after a declaration is the only text that follows an item's outermost pair.
        self.at = item.pairs[0].end as usize + usize::from(item.pairs[0].rule == Rule::declaration);
        Ok(item)
    }
}

struct Pair {
    rule: Rule,
    start: u32,
    end: u32,
    /// The index after this pair's last descendant.
    after: u32,
}

/// The syntax tree of one statement or member.
pub(crate) struct Item<'s> {
    text: &'s str,
    /// The position of the item's first token.
    pub start: Pos,
    pairs: Vec<Pair>,
}

impl Item<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { text: self.text, pairs: &self.pairs, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    text: &'t str,
    pairs: &'t [Pair],
    index: usize,
}

impl<'t> Node<'t> {
    #[inline(always)]
    pub fn rule(self) -> Rule {
        self.pairs[self.index].rule
    }

    /// Where the construct starts. The grammar takes the opening token of some values before it enters their pair.
    #[inline(always)]
    pub fn pos(self) -> Pos {
        let opening = match self.rule() {
            Rule::code => 2,
            Rule::list | Rule::bits | Rule::dag | Rule::operation | Rule::unset => 1,
            _ => 0,
        };
        Pos(self.inside().0 - opening)
    }

    /// Where the pair starts.
    #[inline(always)]
    pub fn inside(self) -> Pos {
        Pos(self.pairs[self.index].start)
    }

    /// The position of the one-character token before the construct.
    pub fn before(self) -> Pos {
        Pos(self.pos().0 - 1)
    }

    /// The position of the node's last byte, such as the bracket that closes it.
    pub fn closer(self) -> Pos {
        Pos(self.end().0 - 1)
    }

    /// The position of the next token.
    #[inline(always)]
    pub fn end(self) -> Pos {
        Pos(self.pairs[self.index].end)
    }

    pub fn text(self) -> &'t str {
        &self.text[self.inside().0 as usize..self.end().0 as usize]
    }

    pub fn children(self) -> Cursor<'t> {
        Cursor { next: Node { index: self.index + 1, ..self }, end: self.pairs[self.index].after as usize }
    }

    /// The content of a `Rule::string` or `Rule::code`.
    pub fn content(self) -> Cow<'t, str> {
        let text = self.text();
        match self.rule() {
            Rule::string => unescape(&text[1..text.len() - 1]),
            _ if text.contains('\r') => text[..text.len() - 2].replace("\r\n", "\n").into(),
            _ => text[..text.len() - 2].into(),
        }
    }
}

/// Replaces escapes, and drops the quotes between adjacent strings.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'\\', b'"', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => {}
            '\\' => out.extend(chars.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => out.push(c),
        }
    }
    out.into()
}

/// The children of a node that are not yet taken.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t> {
    next: Node<'t>,
    end: usize,
}

impl<'t> Cursor<'t> {
    #[inline(always)]
    pub fn done(&self) -> bool {
        self.next.index >= self.end
    }

    #[inline(always)]
    pub fn at(&self, rule: Rule) -> bool {
        !self.done() && self.next.rule() as u8 == rule as u8
    }

    /// The next child, which the grammar guarantees.
    #[inline(always)]
    pub fn peek(&self) -> Node<'t> {
        debug_assert!(!self.done());
        self.next
    }

    /// Takes the next child, which the grammar guarantees.
    #[inline(always)]
    pub fn take(&mut self) -> Node<'t> {
        let node = self.peek();
        self.next.index = node.pairs[node.index].after as usize;
        node
    }

    /// Takes the next child if it is a `rule`.
    #[inline(always)]
    pub fn eat(&mut self, rule: Rule) -> Option<Node<'t>> {
        if self.at(rule) { Some(self.take()) } else { None }
    }

    /// The first remaining child that is a `rule`.
    pub fn find(mut self, rule: Rule) -> Option<Node<'t>> {
        while !self.done() && !self.at(rule) {
            self.take();
        }
        self.eat(rule)
    }
}
