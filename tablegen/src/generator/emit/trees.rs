//! Decision trees as nested `match`, with one function for each root node.
//!
//! Leaves are numbered from left to right, and a table gives the recipe of each. Arms that differ only in their rules
//! share one piece of code, in which `row` is the number of the arm's first leaf.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{function, ident, number, opcode, recipes, source, value_type};
use crate::Error;
use crate::generator::Result;
use crate::generator::description::{Description, place};
use crate::generator::rules::{Expr, Path, Rule, RuleSets, Test};
use crate::generator::tree::{Decision, Tree};

pub fn definitions(description: &Description, sets: &RuleSets) -> Result<TokenStream> {
    let all: Vec<&Rule> = sets.combines.iter().chain(&sets.expansions).chain(&sets.selections).collect();
    let mut code = TokenStream::new();
    let (mut leaves, mut next_rule) = (Vec::new(), 0);
    for (name, rules) in [("combine", &sets.combines), ("expand", &sets.expansions), ("select", &sets.selections)] {
        let mut arms = Vec::new();
        for group in rules.chunk_by(|a, b| a.root == b.root) {
            let variants =
                (next_rule..).zip(group).flat_map(|(id, rule)| rule.variants.iter().map(move |v| (id, v.clone())));
            let mut variants: Vec<_> = variants.collect();
            variants
                .iter_mut()
                .for_each(|(_, variant)| variant.tests.retain(|(test, _)| *test != Test::Opcode(Vec::new())));
            let tree = Tree::new(variants);
            let body =
                Writer { description, rules: Some(&all) }.tree(&tree, &[], Row { relative: false, next: leaves.len() });
            leaves.extend(tree.leaves());
            next_rule += group.len();

            let root = &description.ordered_nodes[group[0].root].id;
            // A target's `SETCC` and the generic `setcc` need different names.
            let mark = if root.contains(char::is_uppercase) { "isd_" } else { "" };
            let (function, opcode) =
                (ident(&format!("{name}_{mark}{}", root.to_lowercase())), opcode(description, root));
            code.extend(quote!(fn #function(m: &mut Matcher, v: Value) -> bool { #body false }));
            arms.push(quote!(#opcode => #function(m, v),));
        }
        let name = ident(name);
        code.extend(
            quote!(pub fn #name(m: &mut Matcher, v: Value) -> bool { match m.opcode(v) { #(#arms)* _ => false } }),
        );
    }

    for (matcher, variants) in description.model.matchers.iter().zip(&sets.matchers) {
        let tree = Tree::new(variants.iter().cloned().enumerate().collect());
        let body = Writer { description, rules: None }.tree(&tree, &[], Row { relative: false, next: 0 });
        let (name, source, count) =
            (matcher_function(&matcher.id), source(&matcher.location), number(matcher.parts.args.len()));
        code.extend(quote!(#source fn #name(m: &Matcher, v: Value) -> Option<[i64; #count]> { #body None }));
    }
    for record in &description.model.rust_expressions {
        let body: syn::Expr = syn::parse_str(&record.expression)
            .map_err(|error| Error::at(&record.location, format!("this is not a Rust expression: {error}")))?;
        let (name, source, parameters) =
            (function(&record.id), source(&record.location), record.names.iter().map(|n| ident(n)));
        code.extend(quote!(#source fn #name(m: &Matcher, #(#parameters: i64),*) -> i64 { #body }));
    }

    let stages = [("Combine", &sets.combines), ("Expand", &sets.expansions), ("Select", &sets.selections)];
    let recipes =
        stages.into_iter().flat_map(|(stage, rules)| rules.iter().map(|r| recipes::recipe(description, r, stage)));
    let leaves = super::numbers(&leaves);
    Ok(quote! {
        #[allow(unused_doc_comments, unused_parens, unused_variables, unreachable_code, clippy::all)]
        pub mod trees {
            use super::*;
            #code
        }
        pub static RECIPES: &[Recipe] = &[#(#recipes),*];
        /// The recipe of each leaf of the trees.
        pub static LEAVES: &[u16] = #leaves;
    })
}

fn matcher_function(name: &str) -> Ident {
    function(&format!("match_{name}"))
}

fn variable(path: &[u8]) -> Ident {
    ident(&path.iter().fold("v".to_owned(), |name, index| format!("{name}_{index}")))
}

/// The number of the next leaf.
#[derive(Clone, Copy)]
struct Row {
    /// Whether it counts from the variable `row`.
    relative: bool,
    next: usize,
}

impl Row {
    fn tokens(self) -> TokenStream {
        let next = number(self.next);
        match self {
            Row { relative: false, .. } => quote!(#next),
            Row { next: 0, .. } => quote!(row),
            Row { .. } => quote!(row + #next),
        }
    }
}

struct Writer<'a> {
    description: &'a Description<'a>,
    /// `None` in an operand matcher, whose leaves return their captures.
    rules: Option<&'a [&'a Rule]>,
}

/// What must come before an expression can be evaluated.
#[derive(Default)]
struct Prelude {
    paths: Vec<Path>,
    /// Terms of the leaf's condition: `let` tests of what can fail, and the conditions themselves.
    terms: Vec<TokenStream>,
    /// Each expression that a `let` has been made for, with its variable.
    bound: Vec<(Expr, Ident)>,
}

impl Writer<'_> {
    /// `in_scope` lists the paths that have variables already.
    fn tree(&self, tree: &Tree, in_scope: &[Path], mut row: Row) -> TokenStream {
        let mut in_scope = in_scope.to_vec();
        let mut code = TokenStream::new();
        for decision in &tree.0 {
            match decision {
                Decision::Switch { test, arms } => {
                    let (Test::Opcode(path) | Test::OperandCount(path) | Test::Type(path) | Test::Number(path)) = test;
                    declare(path, &mut in_scope, &mut code);
                    code.extend(self.switch(test, variable(path), arms, &in_scope, &mut row));
                }
                Decision::Leaf { rule, conditions, captures } => {
                    let mut prelude = Prelude::default();
                    let leaf = self.leaf(*rule, conditions, captures, row, &mut prelude);
                    prelude.paths.iter().for_each(|path| declare(path, &mut in_scope, &mut code));
                    code.extend(leaf);
                    row.next += 1;
                }
            }
        }
        code
    }

    fn switch(
        &self,
        test: &Test,
        value: Ident,
        arms: &[(Vec<i64>, Tree)],
        in_scope: &[Path],
        row: &mut Row,
    ) -> TokenStream {
        let pattern = |answers: &[i64]| {
            let answers = answers.iter().map(|&answer| match test {
                Test::Opcode(_) => opcode(self.description, &self.description.ordered_nodes[answer as usize].id),
                Test::Type(_) => value_type(&self.description.model.types[answer as usize].id),
                Test::OperandCount(_) | Test::Number(_) => quote::ToTokens::into_token_stream(number(answer)),
            });
            quote!(#(#answers)|*)
        };
        let mut groups: Vec<(&Tree, Vec<(TokenStream, Row)>)> = Vec::new();
        for (answers, tree) in arms {
            let member = (pattern(answers), *row);
            match groups.iter_mut().find(|group| group.0.has_shape_of(tree)) {
                Some(group) => group.1.push(member),
                None => groups.push((tree, vec![member])),
            }
            row.next += tree.leaves().len();
        }
        let arms = groups.iter().map(|(tree, members)| {
            let patterns = members.iter().map(|member| &member.0);
            let [earlier @ .., (_, last)] = &members[..] else { return quote!() };
            if earlier.is_empty() {
                let body = self.tree(tree, in_scope, *last);
                return quote!(#(#patterns)|* => { #body });
            }
            let (keys, rows) = (earlier.iter().map(|member| &member.0), earlier.iter().map(|member| member.1.tokens()));
            let (last, body) = (last.tokens(), self.tree(tree, in_scope, Row { relative: true, next: 0 }));
            quote!(answer @ (#(#patterns)|*) => { let row = match answer { #(#keys => #rows,)* _ => #last }; #body })
        });
        let question = match test {
            Test::Opcode(_) => quote!(opcode),
            Test::OperandCount(_) => quote!(operand_count),
            Test::Type(_) => quote!(ty),
            Test::Number(_) => quote!(number),
        };
        quote!(match m.#question(#value) { #(#arms)* _ => {} })
    }

    fn leaf(
        &self,
        rule: usize,
        conditions: &[Expr],
        captures: &[Expr],
        row: Row,
        prelude: &mut Prelude,
    ) -> TokenStream {
        for condition in conditions {
            let term = self.condition(condition, prelude);
            prelude.terms.push(term);
        }
        let capture = |capture: &Expr| match (capture, self.expression(capture, prelude)) {
            (Expr::Value(_), value) => quote!(m.capture(#value)),
            (_, number) => number,
        };
        let captures: Vec<_> = captures.iter().map(capture).collect();
        let terms = &prelude.terms;
        let Some(rules) = self.rules else {
            let result = quote!(return Some([#(#captures),*]););
            return if terms.is_empty() { result } else { quote!(if #(#terms)&&* { #result }) };
        };
        let like = if row.relative { ", and the rules like it" } else { "" };
        let comment =
            format!(" {} ({}){like}", rules[rule].name.escape_default(), place(&rules[rule].location).escape_default());
        let row = row.tokens();
        quote!(#[doc = #comment] if #(#terms &&)* m.fire(#row, &[#(#captures),*]) { return true; })
    }

    /// An expression as a `bool`.
    fn condition(&self, expression: &Expr, prelude: &mut Prelude) -> TokenStream {
        let mut all = |operands: &[Expr]| operands.iter().map(|e| self.condition(e, prelude)).collect::<Vec<_>>();
        match expression {
            Expr::AllOf(operands) => {
                let operands = all(operands);
                quote!((true #(&& #operands)*))
            }
            Expr::AnyOf(operands) => {
                let operands = all(operands);
                quote!((false #(|| #operands)*))
            }
            Expr::NoneOf(operands) => {
                let operands = all(operands);
                quote!(!(false #(|| #operands)*))
            }
            Expr::IsFloat(path, text) => {
                let (value, float) = (prelude.value(path), recipes::float(text.parse().unwrap_or(f64::NAN)));
                quote!(m.is_float(#value, #float))
            }
            _ => {
                let number = self.expression(expression, prelude);
                quote!(#number != 0)
            }
        }
    }

    /// An expression as an `i64`, or as a `Value` if it is one.
    fn expression(&self, expression: &Expr, prelude: &mut Prelude) -> TokenStream {
        let model = self.description.model;
        let mut all = |operands: &[Expr]| operands.iter().map(|e| self.expression(e, prelude)).collect::<Vec<_>>();
        match expression {
            Expr::Literal(value) => quote::ToTokens::into_token_stream(number(*value)),
            Expr::Type(index) => {
                let ty = value_type(&model.types[*index].id);
                quote!(i64::from(#ty.into_bits()))
            }
            Expr::Value(path) => quote::ToTokens::into_token_stream(prelude.value(path)),
            Expr::Number(path) => {
                let value = prelude.value(path);
                quote!(m.number(#value))
            }
            Expr::Builtin(name, operands) => {
                let (name, operands) = (ident(name), all(operands));
                quote!(m.#name(#(#operands),*))
            }
            Expr::Rust(index, operands) => {
                let (name, operands) = (function(&model.rust_expressions[*index].id), all(operands));
                quote!(#name(m, #(#operands),*))
            }
            Expr::Lookup(index, operands) => {
                let (table, operands) = (&model.tables[*index], all(operands));
                let keys =
                    table.keys.iter().zip(operands).zip(0..).map(|((column, key), position)| match column.as_str() {
                        "Number" => key,
                        "TypeKey" => quote!(Type::from_bits(#key as u32)),
                        _ => {
                            let owner = ident(column);
                            let member = Expr::AllOf(vec![expression.clone(), Expr::Literal(position)]);
                            quote::ToTokens::into_token_stream(prelude.bind(member, quote!(#owner::from_number(#key))))
                        }
                    });
                let (keys, name) = (keys.collect::<Vec<_>>(), function(&table.id));
                let found = prelude.bind(expression.clone(), quote!(super::#name(#(#keys),*)));
                quote!((#found as i64))
            }
            &Expr::Matched { matcher, ref value, part } => {
                let (name, operand) = (matcher_function(&model.matchers[matcher].id), prelude.value(value));
                let parts =
                    prelude.bind(Expr::Matched { matcher, value: value.clone(), part: 0 }, quote!(#name(m, #operand)));
                let part = number(part);
                quote!(#parts[#part])
            }
            Expr::AllOf(_) | Expr::AnyOf(_) | Expr::NoneOf(_) | Expr::IsFloat(..) => {
                let condition = self.condition(expression, prelude);
                quote!(i64::from(#condition))
            }
        }
    }
}

impl Prelude {
    fn value(&mut self, path: &Path) -> Ident {
        self.paths.push(path.clone());
        variable(path)
    }

    /// A variable for what `option` holds. The leaf does not match if it holds nothing.
    fn bind(&mut self, key: Expr, option: TokenStream) -> Ident {
        if let Some((_, name)) = self.bound.iter().find(|entry| entry.0 == key) {
            return name.clone();
        }
        let name = ident(&format!("x{}", self.bound.len()));
        self.terms.push(quote!(let Some(#name) = #option));
        self.bound.push((key, name.clone()));
        name
    }
}

/// Makes sure that the value at `path` has a variable.
fn declare(path: &[u8], in_scope: &mut Vec<Path>, code: &mut TokenStream) {
    if let [parent @ .., index] = path
        && !in_scope.iter().any(|other| other == path)
    {
        declare(parent, in_scope, code);
        let (name, parent, index) = (variable(path), variable(parent), number(*index));
        code.extend(quote!(let #name = m.operand(#parent, #index);));
        in_scope.push(path.to_vec());
    }
}
