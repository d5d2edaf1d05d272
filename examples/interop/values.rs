//! Random types, and IR that makes a value of one from a seed and hashes all of its bits.

use std::fmt::{self, Display, Write};

#[derive(Clone)]
pub enum Type {
    /// Its name and its width.
    Scalar(&'static str, u32),
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct(Vec<Type>),
}

#[rustfmt::skip]
const SCALARS: &[(&str, u32)] = &[
    ("i1", 1), ("i8", 8), ("i16", 16), ("half", 16), ("bfloat", 16), ("i32", 32), ("float", 32), ("i64", 64),
    ("double", 64), ("ptr", 64), ("ptr addrspace(3)", 32), ("i32", 32), ("i24", 24), ("i48", 48), ("i128", 128),
];
/// How many of those can be the lanes of a vector.
const LANE_TYPES: usize = 12;

impl Type {
    pub fn random(random: &mut fastrand::Rng, depth: u32) -> Type {
        let scalar = |(name, bits)| Type::Scalar(name, bits);
        match random.u32(..if depth == 0 { 8 } else { 10 }) {
            ..6 => scalar(SCALARS[random.usize(..SCALARS.len())]),
            6..8 => {
                Type::Vector([2, 3, 4, 5, 8][random.usize(..5)], Box::new(scalar(SCALARS[random.usize(..LANE_TYPES)])))
            }
            8 => Type::Array(random.u32(1..5), Box::new(Type::random(random, depth - 1))),
            _ => Type::Struct((0..random.u32(1..4)).map(|_| Type::random(random, depth - 1)).collect()),
        }
    }

    /// Whether a convention can be asked to extend it.
    pub fn is_short_integer(&self) -> bool {
        matches!(self, Type::Scalar(name, ..32) if name.starts_with('i'))
    }

    fn members(&self) -> Vec<&Type> {
        match self {
            Type::Scalar(..) => Vec::new(),
            Type::Vector(count, member) | Type::Array(count, member) => vec![member; *count as usize],
            Type::Struct(members) => members.iter().collect(),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(name, _) => f.write_str(name),
            Type::Vector(count, lane) => write!(f, "<{count} x {lane}>"),
            Type::Array(count, member) => write!(f, "[{count} x {member}]"),
            Type::Struct(members) => {
                write!(f, "{{ {} }}", members.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// The text of a function's body. A seed and a hash are names of `i32` values.
#[derive(Default)]
pub struct Code {
    pub text: String,
    names: u32,
}

impl Code {
    pub fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.text, "  {line}");
    }

    /// Appends an instruction, and gives the name of its result.
    pub fn value(&mut self, instruction: impl Display) -> String {
        self.names += 1;
        let name = format!("%v{}", self.names);
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    pub fn mix(&mut self, hash: &str, word: &str) -> String {
        let product = self.value(format_args!("mul i32 {hash}, 16777619"));
        let high = self.value(format_args!("lshr i32 {product}, 13"));
        let folded = self.value(format_args!("xor i32 {product}, {high}"));
        self.value(format_args!("add i32 {folded}, {word}"))
    }

    /// A value that depends on `seed` alone. The seed moves on.
    pub fn make(&mut self, ty: &Type, seed: &mut String) -> String {
        let &Type::Scalar(name, bits) = ty else {
            let mut whole = "poison".to_owned();
            for (index, member) in ty.members().into_iter().enumerate() {
                let part = self.make(member, seed);
                whole = match ty {
                    Type::Vector(..) => {
                        self.value(format_args!("insertelement {ty} {whole}, {member} {part}, i32 {index}"))
                    }
                    _ => self.value(format_args!("insertvalue {ty} {whole}, {member} {part}, {index}")),
                };
            }
            return whole;
        };
        let (words, mut wide) = (bits.div_ceil(32), "poison".to_owned());
        for index in 0..words {
            *seed = self.mix(seed, "12345");
            wide = self.value(format_args!("insertelement <{words} x i32> {wide}, i32 {seed}, i32 {index}"));
        }
        let mut integer = self.value(format_args!("bitcast <{words} x i32> {wide} to i{}", 32 * words));
        if bits != 32 * words {
            integer = self.value(format_args!("trunc i{} {integer} to i{bits}", 32 * words));
        }
        let cast = if name.starts_with("ptr") { "inttoptr" } else { "bitcast" };
        self.value(format_args!("{cast} i{bits} {integer} to {name}"))
    }

    /// Mixes a value into `hash`. An integer is first extended with `extend`, so that a callee may rely on its caller's.
    pub fn hash(&mut self, ty: &Type, value: &str, extend: &str, hash: &mut String) {
        let &Type::Scalar(name, bits) = ty else {
            for (index, member) in ty.members().into_iter().enumerate() {
                let part = match ty {
                    Type::Vector(..) => self.value(format_args!("extractelement {ty} {value}, i32 {index}")),
                    _ => self.value(format_args!("extractvalue {ty} {value}, {index}")),
                };
                self.hash(member, &part, extend, hash);
            }
            return;
        };
        let (words, cast) = (bits.div_ceil(32), if name.starts_with("ptr") { "ptrtoint" } else { "bitcast" });
        let mut integer = self.value(format_args!("{cast} {name} {value} to i{bits}"));
        if bits != 32 * words {
            integer = self.value(format_args!("{extend} i{bits} {integer} to i{}", 32 * words));
        }
        let wide = self.value(format_args!("bitcast i{} {integer} to <{words} x i32>", 32 * words));
        for index in 0..words {
            let word = self.value(format_args!("extractelement <{words} x i32> {wide}, i32 {index}"));
            *hash = self.mix(hash, &word);
        }
    }
}
