//! The words of LLVM IR that stand for something in our IR. The reader and the printer share them.

use crate::ir::{Flags, FunctionFlags, Linkage, Opcode, ParameterFlags, Visibility, op};

/// Instructions of one form are written alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `add i32 %a, %b`
    Binary,
    /// `zext i8 %a to i32`
    Cast,
    /// `select i1 %c, i32 %a, i32 %b`: this many operands, each with its type.
    Typed(u8),
    /// Each has a syntax of its own.
    Special,
}

/// The flags that an instruction may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagSet {
    None,
    Wrap,
    Exact,
    Disjoint,
    NonNegative,
    SameSign,
    Address,
    FastMath,
}

macro_rules! flag_sets {
    ($($set:ident: $($word:literal $($flag:ident)+),*;)*) => {
        impl FlagSet {
            /// A word that stands for several flags comes before the words for each.
            pub fn words(self) -> &'static [(&'static [u8], Flags)] {
                match self {
                    $(FlagSet::$set => const { &[$(($word as &[u8], Flags::empty()$(.union(Flags::$flag))+)),*] },)*
                }
            }

            #[inline]
            pub fn meaning(self, word: &[u8]) -> Option<Flags> {
                match (self, word) {
                    $($((FlagSet::$set, $word) => Some($(Flags::$flag)|+),)*)*
                    _ => None,
                }
            }
        }
    };
}

flag_sets! {
    None: ;
    Wrap: b"nuw" NUW, b"nsw" NSW;
    Exact: b"exact" EXACT;
    Disjoint: b"disjoint" DISJOINT;
    NonNegative: b"nneg" NNEG;
    SameSign: b"samesign" SAMESIGN;
    Address: b"inbounds" INBOUNDS NSW, b"nusw" NSW, b"nuw" NUW;
    FastMath: b"fast" FAST, b"reassoc" REASSOC, b"nnan" NNAN, b"ninf" NINF, b"nsz" NSZ, b"arcp" ARCP,
        b"contract" CONTRACT, b"afn" AFN;
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub word: &'static [u8],
    pub opcode: Opcode,
    pub form: Form,
    pub flags: FlagSet,
}

macro_rules! instructions {
    ($($word:literal $opcode:ident $form:ident $(($count:literal))? $flags:ident,)*) => {
        impl Instruction {
            #[inline]
            pub fn named(word: &[u8]) -> Option<&'static Instruction> {
                match word {
                    $($word => Some(&Instruction {
                        word: $word, opcode: op::$opcode, form: Form::$form $(($count))?, flags: FlagSet::$flags
                    }),)*
                    _ => None,
                }
            }

            pub fn of(opcode: Opcode) -> Option<&'static Instruction> {
                match opcode {
                    $(op::$opcode => Instruction::named($word),)*
                    _ => None,
                }
            }
        }
    };
}

// The instructions that have one word and one opcode.
instructions! {
    b"add" ADD Binary Wrap,
    b"sub" SUB Binary Wrap,
    b"mul" MUL Binary Wrap,
    b"shl" SHL Binary Wrap,
    b"udiv" UDIV Binary Exact,
    b"sdiv" SDIV Binary Exact,
    b"lshr" SRL Binary Exact,
    b"ashr" SRA Binary Exact,
    b"urem" UREM Binary None,
    b"srem" SREM Binary None,
    b"and" AND Binary None,
    b"or" OR Binary Disjoint,
    b"xor" XOR Binary None,
    b"fadd" FADD Binary FastMath,
    b"fsub" FSUB Binary FastMath,
    b"fmul" FMUL Binary FastMath,
    b"fdiv" FDIV Binary FastMath,
    b"frem" FREM Binary FastMath,
    b"trunc" TRUNC Cast Wrap,
    b"zext" ZEXT Cast NonNegative,
    b"sext" SEXT Cast None,
    b"fptrunc" FPTRUNC Cast FastMath,
    b"fpext" FPEXT Cast FastMath,
    b"fptoui" FPTOUI Cast None,
    b"fptosi" FPTOSI Cast None,
    b"uitofp" UITOFP Cast NonNegative,
    b"sitofp" SITOFP Cast None,
    b"ptrtoint" PTRTOINT Cast None,
    b"inttoptr" INTTOPTR Cast None,
    b"bitcast" BITCAST Cast None,
    b"addrspacecast" ADDRSPACECAST Cast None,
    b"fneg" FNEG Typed(1) FastMath,
    b"freeze" FREEZE Typed(1) None,
    b"select" SELECT Typed(3) FastMath,
    b"extractelement" EXTRACT_ELEMENT Typed(2) None,
    b"insertelement" INSERT_ELEMENT Typed(3) None,
    b"shufflevector" SHUFFLE Special None,
    b"extractvalue" EXTRACT_VALUE Special None,
    b"insertvalue" INSERT_VALUE Special None,
    b"getelementptr" GETELEMENTPTR Special Address,
    b"alloca" ALLOCA Special None,
    b"load" LOAD Special None,
    b"store" STORE Special None,
    b"fence" FENCE Special None,
    b"cmpxchg" CMPXCHG Special None,
    b"phi" PHI Special FastMath,
    b"call" CALL Special FastMath,
    b"va_arg" VA_ARG Special None,
    b"br" BR Special None,
    b"switch" SWITCH Special None,
    b"ret" RET Special None,
    b"unreachable" UNREACHABLE Special None,
}

/// The operations of `atomicrmw`.
pub const ATOMICS: &[(&str, Opcode)] = &[
    ("xchg", op::ATOMIC_XCHG),
    ("add", op::ATOMIC_ADD),
    ("sub", op::ATOMIC_SUB),
    ("and", op::ATOMIC_AND),
    ("nand", op::ATOMIC_NAND),
    ("or", op::ATOMIC_OR),
    ("xor", op::ATOMIC_XOR),
    ("max", op::ATOMIC_MAX),
    ("min", op::ATOMIC_MIN),
    ("umax", op::ATOMIC_UMAX),
    ("umin", op::ATOMIC_UMIN),
    ("fadd", op::ATOMIC_FADD),
    ("fsub", op::ATOMIC_FSUB),
    ("fmax", op::ATOMIC_FMAX),
    ("fmin", op::ATOMIC_FMIN),
    ("fmaximum", op::ATOMIC_FMAXIMUM),
    ("fminimum", op::ATOMIC_FMINIMUM),
    ("uinc_wrap", op::ATOMIC_UINC_WRAP),
    ("udec_wrap", op::ATOMIC_UDEC_WRAP),
    ("usub_cond", op::ATOMIC_USUB_COND),
    ("usub_sat", op::ATOMIC_USUB_SAT),
];

pub const LINKAGES: &[(&str, Linkage)] = &[
    ("external", Linkage::External),
    ("private", Linkage::Private),
    ("internal", Linkage::Internal),
    ("available_externally", Linkage::AvailableExternally),
    ("linkonce", Linkage::LinkOnce),
    ("linkonce_odr", Linkage::LinkOnceOdr),
    ("weak", Linkage::Weak),
    ("weak_odr", Linkage::WeakOdr),
    ("common", Linkage::Common),
    ("appending", Linkage::Appending),
    ("extern_weak", Linkage::ExternWeak),
];

pub const VISIBILITIES: &[(&str, Visibility)] =
    &[("default", Visibility::Default), ("hidden", Visibility::Hidden), ("protected", Visibility::Protected)];

/// How the flags are printed. The reader knows further words for some of them.
pub const PARAMETER_FLAGS: &[(&str, ParameterFlags)] = &[
    ("zeroext", ParameterFlags::ZERO_EXTEND),
    ("signext", ParameterFlags::SIGN_EXTEND),
    ("inreg", ParameterFlags::IN_REG),
    ("byval", ParameterFlags::BY_VAL),
    ("byref", ParameterFlags::BY_REF),
    ("sret", ParameterFlags::STRUCT_RETURN),
    ("noalias", ParameterFlags::NO_ALIAS),
    ("readonly", ParameterFlags::READ_ONLY),
    ("writeonly", ParameterFlags::WRITE_ONLY),
    ("nest", ParameterFlags::FOREIGN_ABI),
];

pub const FUNCTION_FLAGS: &[(&str, FunctionFlags)] = &[
    ("convergent", FunctionFlags::CONVERGENT),
    ("noreturn", FunctionFlags::NO_RETURN),
    ("noinline", FunctionFlags::NO_INLINE),
    ("alwaysinline", FunctionFlags::ALWAYS_INLINE),
    ("optnone", FunctionFlags::OPT_NONE),
    ("naked", FunctionFlags::NAKED),
    ("strictfp", FunctionFlags::STRICT_FP),
    ("memory(none)", FunctionFlags::NO_MEMORY),
];

/// What `word` stands for in a table.
pub fn meaning<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    table.iter().find(|row| row.0.as_bytes() == word).map(|row| row.1)
}

/// The word for `meaning` in a table.
pub fn word<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == meaning).map(|row| row.0)
}
