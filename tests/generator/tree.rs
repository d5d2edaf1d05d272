//! The generated decision tree chooses the rule that trying the rules one by one, in order of priority, would.
//!
//! Random rules go in as TableGen and come out as Rust, which is interpreted on random expressions. The matcher that
//! it is compared with shares nothing with the generator.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::{self, Display};

use fastrand::Rng;

use crate::interpreter::{Answer, Trees};
use crate::toy_with;

/// Each with whether it is commutative.
const NODES: [(&str, bool); 4] = [("add", true), ("xor", true), ("sub", false), ("shl", false)];
const TYPES: [&str; 3] = ["i16", "i32", "i64"];
const NAMES: usize = 3;

enum Pattern {
    Name(usize),
    Number(i64),
    AnyConstant,
    Node(usize, Box<[Pattern; 2]>),
}

struct Rule {
    pattern: Pattern,
    ty: Option<&'static str>,
    /// The name that has to have one use.
    guard: Option<usize>,
    result: usize,
    cost: i64,
}

#[derive(Debug)]
enum Value {
    Argument,
    Constant(i64),
    Node(usize, [usize; 2]),
}

/// The values of one type. Each comes after its operands, and the last is the root.
#[derive(Debug)]
struct Expression {
    ty: &'static str,
    /// Each with whether it has one use.
    values: Vec<(Value, bool)>,
}

/// The value of each name.
type Bindings = [Option<usize>; NAMES];

impl Pattern {
    fn random(rng: &mut Rng, depth: u32) -> Pattern {
        match rng.u32(..10) {
            choice if depth == 0 || choice < 3 && depth < 3 => {
                Pattern::Node(rng.usize(..NODES.len()), Box::new([(); 2].map(|()| Pattern::random(rng, depth + 1))))
            }
            3 => Pattern::Number(rng.i64(-1..2)),
            4 => Pattern::AnyConstant,
            _ => Pattern::Name(rng.usize(..NAMES)),
        }
    }

    fn parts(&self) -> Vec<&Pattern> {
        let Pattern::Node(_, operands) = self else { return vec![self] };
        [vec![self], operands[0].parts(), operands[1].parts()].concat()
    }

    /// Its names, each once.
    fn names(&self) -> Vec<usize> {
        let is_used = |name: &usize| self.parts().iter().any(|part| matches!(part, Pattern::Name(it) if it == name));
        (0..NAMES).filter(is_used).collect()
    }

    /// Every way in which it matches the value `at`.
    fn matches(&self, expression: &Expression, at: usize, mut bound: Bindings) -> Vec<Bindings> {
        match (self, &expression.values[at].0) {
            (&Pattern::Name(name), _) if *bound[name].get_or_insert(at) == at => vec![bound],
            (Pattern::Number(wanted), Value::Constant(found)) if wanted == found => vec![bound],
            (Pattern::AnyConstant, Value::Constant(_)) => vec![bound],
            (Pattern::Node(wanted, patterns), &Value::Node(found, [a, b])) if *wanted == found => {
                let orders = [[a, b], [b, a]].into_iter().take(if NODES[found].1 { 2 } else { 1 });
                let in_order = |[a, b]: [usize; 2]| {
                    let first = patterns[0].matches(expression, a, bound).into_iter();
                    first.flat_map(move |bound| patterns[1].matches(expression, b, bound))
                };
                orders.flat_map(in_order).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Pattern::Name(name) => write!(f, "$v{name}"),
            Pattern::Number(number) => write!(f, "{number}"),
            Pattern::AnyConstant => write!(f, "imm"),
            Pattern::Node(node, operands) => write!(f, "({} {}, {})", NODES[*node].0, operands[0], operands[1]),
        }
    }
}

impl Rule {
    /// Gives `None` for a pattern that has no name to be the result.
    fn random(rng: &mut Rng) -> Option<Rule> {
        let pattern = Pattern::random(rng, 0);
        let (result, guard) = (rng.choice(pattern.names())?, rng.choice(pattern.names()).filter(|_| rng.u32(..3) == 0));
        Some(Rule { ty: rng.choice(TYPES).filter(|_| rng.bool()), guard, result, cost: rng.i64(0..3), pattern })
    }

    fn text(&self, index: usize) -> String {
        let Rule { pattern, result, cost, .. } = self;
        let pattern = self.ty.map_or(pattern.to_string(), |ty| format!("({ty} {pattern})"));
        let guard = self.guard.map_or(String::new(), |name| format!("(one_use $v{name})"));
        format!("def rule{index} : Pat<{pattern}, (value $v{result}), [{guard}]> {{ let Cost = {cost}; }}\n")
    }

    /// The least wins. All but the first use of each name count as covered.
    fn priority(&self) -> impl Ord {
        (Reverse(self.pattern.parts().len() - self.pattern.names().len()), Reverse(self.guard.is_some()), self.cost)
    }

    /// Each value that it could give for the root.
    fn results(&self, expression: &Expression) -> Vec<i64> {
        let matches = self.pattern.matches(expression, expression.values.len() - 1, Bindings::default());
        let holds = |bound: &Bindings| {
            self.ty.is_none_or(|ty| ty == expression.ty)
                && self.guard.is_none_or(|name| expression.values[bound[name].unwrap()].1)
        };
        matches.into_iter().filter(holds).map(|bound| bound[self.result].unwrap() as i64).collect()
    }
}

impl Expression {
    /// One that mostly follows `pattern`, so that rules match it or nearly do.
    fn near(pattern: &Pattern, rng: &mut Rng) -> Expression {
        let mut expression = Expression { ty: rng.choice(TYPES).unwrap(), values: Vec::new() };
        expression.add(pattern, rng, &mut Bindings::default());
        expression
    }

    fn add(&mut self, pattern: &Pattern, rng: &mut Rng, bound: &mut Bindings) -> usize {
        let strays = rng.u32(..8) == 0;
        let value = match *pattern {
            Pattern::Name(name) if let Some(earlier) = bound[name].filter(|_| !strays) => return earlier,
            Pattern::Name(name) if rng.bool() => {
                let at = self.add(&Pattern::random(rng, 2), rng, &mut Bindings::default());
                return *bound[name].insert(at);
            }
            Pattern::Name(name) => {
                bound[name] = Some(self.values.len());
                Value::Argument
            }
            Pattern::Number(number) if !strays => Value::Constant(number),
            Pattern::Number(_) | Pattern::AnyConstant => Value::Constant(rng.i64(-1..3)),
            Pattern::Node(node, ref patterns) => {
                let [a, b] = patterns.each_ref().map(|pattern| self.add(pattern, rng, bound));
                let node = if strays { rng.usize(..NODES.len()) } else { node };
                Value::Node(node, if rng.u32(..3) == 0 { [b, a] } else { [a, b] })
            }
        };
        self.values.push((value, rng.bool()));
        self.values.len() - 1
    }

    /// What the engine would tell a tree. A question that makes no sense for the value is a fault of the tree.
    fn answer(&self, question: &str, operands: &[i64]) -> Answer {
        let (value, has_one_use) = &self.values[operands[0] as usize];
        match (question, value) {
            ("opcode", Value::Argument) => Answer::Name("ARGUMENT".to_owned()),
            ("opcode", Value::Constant(_)) => Answer::Name("IMM".to_owned()),
            ("opcode", &Value::Node(node, _)) => Answer::Name(NODES[node].0.to_uppercase()),
            ("ty", _) => Answer::Name(self.ty.to_uppercase()),
            ("number", &Value::Constant(number)) => Answer::Number(number),
            ("operand", Value::Node(_, own)) => Answer::Number(own[operands[1] as usize] as i64),
            ("capture", _) => Answer::Number(operands[0]),
            ("one_use", _) => Answer::Number((*has_one_use).into()),
            ("same_value", _) => Answer::Number((operands[0] == operands[1]).into()),
            _ => panic!("the tree asks `{question}` of {value:?}"),
        }
    }
}

/// The trees for `text`, less each rule that the generator refuses as one that could never be chosen.
fn generate(text: &str) -> Trees {
    let mut model = toy_with(tempfile::tempdir().unwrap().path(), text).unwrap();
    model.selections.retain(|rule| rule.id.starts_with("rule"));
    model.instructions.iter_mut().for_each(|instruction| instruction.selectable = false);
    while let Err(error) = model.summary() {
        assert!(["can never fire", "the same pattern"].iter().any(|text| error.message().contains(text)), "{error}");
        model.selections.retain(|rule| Some(&rule.location) != error.location());
    }
    Trees::new(&model.to_rust().unwrap())
}

/// A refused rule is still tried here, so the test fails too if it could have been chosen.
#[test]
fn the_tree_agrees_with_trying_each_rule() {
    let (mut chosen, mut contested, mut unmatched) = (HashSet::new(), 0, 0);
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let rules: Vec<Rule> = std::iter::repeat_with(|| Rule::random(&mut rng)).flatten().take(40).collect();
        let text: String = rules.iter().enumerate().map(|(index, rule)| rule.text(index)).collect();
        let trees = generate(&text);
        let mut order: Vec<usize> = (0..rules.len()).collect();
        order.sort_by_key(|&index| rules[index].priority());

        for rule in rules.iter().cycle().take(400) {
            let expression = Expression::near(&rule.pattern, &mut rng);
            let root = expression.values.len() as i64 - 1;
            let fired = trees.run("select", &|question, operands| expression.answer(question, operands), root);
            let matching = order.iter().filter(|&&index| !rules[index].results(&expression).is_empty());
            let matching: Vec<usize> = matching.copied().collect();
            let expected = matching.first().map(|index| format!("rule{index}"));
            assert_eq!(fired.as_ref().map(|fired| &fired.rule), expected.as_ref(), "{text}{expression:?}");
            if let Some(fired) = fired {
                assert!(rules[matching[0]].results(&expression).contains(&fired.captures[0]), "{text}{expression:?}");
                chosen.insert((seed, fired.rule));
            }
            contested += usize::from(matching.len() > 1);
            unmatched += usize::from(matching.is_empty());
        }
    }
    assert!(chosen.len() > 200 && contested > 1000 && unmatched > 10, "{} {contested} {unmatched}", chosen.len());
}
