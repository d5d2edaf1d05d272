//! Runs the decision trees of a generated file without compiling them. It knows only the Rust that they are made of.

use std::collections::HashMap;

use quote::ToTokens;
use syn::{BinOp, Expr, Item, Pat, Stmt};

/// A number, or a constant such as `op::ADD` by its last word.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Number(i64),
    Name(String),
}

/// Stands for the engine's `Matcher`: answers a call of the method of that name. A value is a number.
pub type Matcher<'a> = &'a dyn Fn(&str, &[i64]) -> Answer;

/// The rule that the trees chose, and what they captured for it.
pub struct Fired {
    pub rule: String,
    pub captures: Vec<i64>,
}

pub struct Trees {
    functions: HashMap<String, syn::Block>,
    /// The name of each leaf's rule.
    leaves: Vec<String>,
}

impl Trees {
    pub fn new(code: &str) -> Trees {
        let (mut functions, mut tables) = (HashMap::new(), HashMap::new());
        for item in syn::parse_file(code).unwrap().items {
            match item {
                Item::Static(table) => drop(tables.insert(table.ident.to_string(), *table.expr)),
                Item::Mod(module) if module.ident == "trees" => {
                    functions.extend(module.content.unwrap().1.into_iter().filter_map(|item| match item {
                        Item::Fn(function) => Some((function.sig.ident.to_string(), *function.block)),
                        _ => None,
                    }))
                }
                _ => {}
            }
        }
        let recipes = elements(&tables["RECIPES"]);
        let name = |leaf: &Expr| match recipes[text(leaf).parse::<usize>().unwrap()] {
            Expr::Struct(recipe) => text(&recipe.fields[0].expr).trim_matches('"').to_owned(),
            other => panic!("`{}` is not a recipe", text(other)),
        };
        Trees { functions, leaves: elements(&tables["LEAVES"]).into_iter().map(name).collect() }
    }

    /// Calls the function `entry` on a value.
    pub fn run(&self, entry: &str, matcher: Matcher, value: i64) -> Option<Fired> {
        let variables = HashMap::from([("v".to_owned(), Answer::Number(value))]);
        Frame { trees: self, matcher, variables }.block(&self.functions[entry]).err()
    }
}

fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

/// Those of `&[a, b]`.
fn elements(slice: &Expr) -> Vec<&Expr> {
    match slice {
        Expr::Reference(reference) => elements(&reference.expr),
        Expr::Array(array) => array.elems.iter().collect(),
        other => panic!("`{}` is not a slice", text(other)),
    }
}

/// A literal, or the last word of a path.
fn constant(syntax: &impl ToTokens) -> Answer {
    let word = text(syntax).replace(' ', "").rsplit("::").next().unwrap().to_owned();
    word.parse().map_or(Answer::Name(word), Answer::Number)
}

#[derive(Clone)]
struct Frame<'a> {
    trees: &'a Trees,
    matcher: Matcher<'a>,
    variables: HashMap<String, Answer>,
}

/// The first rule to fire ends the run, so it travels as the error.
type Outcome<T = Answer> = Result<T, Fired>;

impl Frame<'_> {
    fn block(&self, block: &syn::Block) -> Outcome {
        let mut inner = self.clone();
        for statement in &block.stmts {
            match statement {
                Stmt::Local(local) => {
                    let value = inner.evaluate(&local.init.as_ref().unwrap().expr)?;
                    inner.variables.insert(text(&local.pat), value);
                }
                Stmt::Expr(expression, _) => drop(inner.evaluate(expression)?),
                other => panic!("cannot run `{}`", text(other)),
            }
        }
        Ok(Answer::Number(0))
    }

    fn number(&self, expression: &Expr) -> Outcome<i64> {
        match self.evaluate(expression)? {
            Answer::Number(number) => Ok(number),
            Answer::Name(name) => panic!("`{name}` is not a number"),
        }
    }

    fn numbers<'e>(&self, expressions: impl IntoIterator<Item = &'e Expr>) -> Outcome<Vec<i64>> {
        expressions.into_iter().map(|expression| self.number(expression)).collect()
    }

    fn evaluate(&self, expression: &Expr) -> Outcome {
        Ok(match expression {
            Expr::Lit(_) | Expr::Unary(_) | Expr::Path(_) => {
                self.variables.get(&text(expression)).cloned().unwrap_or_else(|| constant(expression))
            }
            Expr::Block(inner) => self.block(&inner.block)?,
            Expr::If(test) if self.number(&test.cond)? != 0 => self.block(&test.then_branch)?,
            Expr::If(_) => Answer::Number(0),
            Expr::Binary(binary) => Answer::Number(match (binary.op, self.number(&binary.left)?) {
                (BinOp::And(_), 0) => 0,
                (BinOp::And(_), _) => self.number(&binary.right)?,
                (BinOp::Ne(_), left) => (left != self.number(&binary.right)?).into(),
                (BinOp::Add(_), left) => left + self.number(&binary.right)?,
                _ => panic!("cannot run `{}`", text(binary)),
            }),
            Expr::Match(switch) => {
                let (answer, mut inner) = (self.evaluate(&switch.expr)?, self.clone());
                let arm = switch.arms.iter().find(|arm| inner.matches(&arm.pat, &answer)).unwrap();
                inner.evaluate(&arm.body)?
            }
            Expr::Call(call) => self.block(&self.trees.functions[&text(&call.func)])?,
            Expr::MethodCall(call) if call.method == "fire" => {
                let rule = self.trees.leaves[self.number(&call.args[0])? as usize].clone();
                return Err(Fired { rule, captures: self.numbers(elements(&call.args[1]))? });
            }
            Expr::MethodCall(call) => (self.matcher)(&call.method.to_string(), &self.numbers(&call.args)?),
            other => panic!("cannot run `{}`", text(other)),
        })
    }

    fn matches(&mut self, pattern: &Pat, answer: &Answer) -> bool {
        match pattern {
            Pat::Wild(_) => true,
            Pat::Paren(inner) => self.matches(&inner.pat, answer),
            Pat::Or(choice) => choice.cases.iter().any(|case| self.matches(case, answer)),
            Pat::Ident(binding) => {
                self.variables.insert(binding.ident.to_string(), answer.clone());
                self.matches(&binding.subpat.as_ref().unwrap().1, answer)
            }
            _ => constant(pattern) == *answer,
        }
    }
}
