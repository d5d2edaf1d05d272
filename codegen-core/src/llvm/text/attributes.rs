//! Attributes of functions, parameters and results, and the numbered groups that stand for them.
//!
//! Every attribute of LLVM 22 is checked for its place and its type. Only those that bear on code generation are kept.

use rustc_hash::FxHashMap;

use super::Parser;
use super::calls::with_call_attributes;
use crate::ir::{
    FunctionAttributes, FunctionFlags, ParameterAttributes, ParameterFlags, StringAttributes, SymbolId, SymbolKind,
    Type, op,
};
use crate::llvm::keywords::{self, FUNCTION_FLAGS};
use crate::{Diagnostic, Result};

/// Each function gets a copy of its groups' strings. Together they may take this much, and 16 times the input's size.
const MAX_GROUP_COPY_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Groups {
    definitions: FxHashMap<u32, FunctionAttributes>,
    uses: Vec<(GroupUser, u32)>,
}

/// What takes on the attributes of a group.
#[derive(Clone, Copy, PartialEq)]
pub enum GroupUser {
    /// An ordinary call or a variable, neither of which keeps any.
    Nobody,
    Function(SymbolId),
    /// An entry of `asms` in one of the module's bodies.
    Asm {
        function: usize,
        index: usize,
    },
    /// A group's own definition, where a number follows `=`.
    Group,
}

/// The attributes of a parameter or result, with what they ask of its type.
#[derive(Default)]
pub struct Attributes {
    kept: ParameterAttributes,
    /// Each with the offset of the attribute that asks.
    needs: smallvec::SmallVec<[(Need, u32); 4]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nothing,
    Value,
    Integer,
    Pointer,
    /// A pointer or a vector of them.
    Pointers,
    Floats,
    /// This integer type or a vector of it.
    Range(Type),
}

/// What follows the word of an attribute.
#[derive(Clone, Copy)]
enum Argument {
    None,
    Number,
    Type,
    Align,
    StackAlign,
    Range,
    Captures,
    FloatClasses,
    Ranges,
}

/// The argument and the need of an attribute of values, the flag that it sets, and whether a result can have it.
fn value_attribute(word: &[u8]) -> Option<(Argument, Need, ParameterFlags, bool)> {
    use ParameterFlags as Flag;
    let none = Flag::empty();
    Some(match word {
        b"noundef" => (Argument::None, Need::Value, none, true),
        b"zeroext" => (Argument::None, Need::Integer, Flag::ZERO_EXTEND, true),
        b"signext" => (Argument::None, Need::Integer, Flag::SIGN_EXTEND, true),
        b"noext" => (Argument::None, Need::Nothing, none, true),
        b"inreg" => (Argument::None, Need::Nothing, Flag::IN_REG, true),
        b"noalias" => (Argument::None, Need::Pointer, Flag::NO_ALIAS, true),
        b"nonnull" => (Argument::None, Need::Pointer, none, true),
        b"align" => (Argument::Align, Need::Pointers, none, true),
        b"alignstack" => (Argument::StackAlign, Need::Nothing, none, true),
        b"dereferenceable" | b"dereferenceable_or_null" => (Argument::Number, Need::Pointer, none, true),
        b"range" => (Argument::Range, Need::Nothing, none, true),
        b"nofpclass" => (Argument::FloatClasses, Need::Floats, none, true),
        b"readonly" | b"readnone" => (Argument::None, Need::Pointer, Flag::READ_ONLY, false),
        b"writeonly" => (Argument::None, Need::Pointer, Flag::WRITE_ONLY, false),
        b"nocapture" | b"writable" | b"dead_on_unwind" | b"dead_on_return" | b"allocptr" => {
            (Argument::None, Need::Pointer, none, false)
        }
        b"captures" => (Argument::Captures, Need::Pointer, none, false),
        b"initializes" => (Argument::Ranges, Need::Pointer, none, false),
        b"immarg" | b"returned" | b"nofree" => (Argument::None, Need::Nothing, none, false),
        b"allocalign" => (Argument::None, Need::Integer, none, false),
        b"byval" => (Argument::Type, Need::Pointer, Flag::BY_VAL, false),
        b"byref" => (Argument::Type, Need::Pointer, Flag::BY_REF, false),
        b"sret" => (Argument::Type, Need::Pointer, Flag::STRUCT_RETURN, false),
        b"elementtype" => (Argument::Type, Need::Pointer, none, false),
        b"inalloca" | b"preallocated" => (Argument::Type, Need::Pointer, Flag::FOREIGN_ABI, false),
        b"nest" | b"swifterror" => (Argument::None, Need::Pointer, Flag::FOREIGN_ABI, false),
        b"swiftself" | b"swiftasync" => (Argument::None, Need::Nothing, Flag::FOREIGN_ABI, false),
        _ => return None,
    })
}

/// Whether `word` is a function attribute with no argument that we do not keep.
#[rustfmt::skip]
fn is_plain_function_attribute(word: &[u8]) -> bool {
    matches!(
        word,
        b"nounwind" | b"nocallback" | b"nofree" | b"nosync" | b"willreturn" | b"speculatable" | b"mustprogress"
            | b"norecurse" | b"builtin" | b"nobuiltin" | b"cold" | b"hot" | b"inlinehint" | b"jumptable" | b"minsize"
            | b"optsize" | b"optdebug" | b"optforfuzzing" | b"noduplicate" | b"nomerge" | b"noimplicitfloat"
            | b"nonlazybind" | b"noprofile" | b"skipprofile" | b"noredzone" | b"nocf_check" | b"nodivergencesource"
            | b"nocreateundeforpoison" | b"nooutline" | b"null_pointer_is_valid" | b"returns_twice" | b"safestack"
            | b"shadowcallstack" | b"ssp" | b"sspreq" | b"sspstrong" | b"speculative_load_hardening"
            | b"sanitize_address" | b"sanitize_hwaddress" | b"sanitize_memory" | b"sanitize_memtag"
            | b"sanitize_thread" | b"sanitize_type" | b"sanitize_numerical_stability" | b"sanitize_realtime"
            | b"sanitize_realtime_blocking" | b"sanitize_alloc_token" | b"nosanitize_bounds" | b"nosanitize_coverage"
            | b"disable_sanitizer_instrumentation" | b"fn_ret_thunk_extern" | b"hybrid_patchable"
            | b"presplitcoroutine" | b"coro_only_destroy_when_complete" | b"coro_elide_safe" | b"readonly"
            | b"writeonly" | b"argmemonly" | b"inaccessiblememonly" | b"inaccessiblemem_or_argmemonly"
    )
}

const CAPTURES: &[&str] = &["none", "address", "address_is_null", "provenance", "read_provenance"];
#[rustfmt::skip]
const FLOAT_CLASSES: &[&str] = &[
    "all", "nan", "snan", "qnan", "inf", "ninf", "pinf", "norm", "nnorm", "pnorm", "sub", "nsub", "psub", "zero",
    "nzero", "pzero",
];
const LOCATIONS: &[&str] = &["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];

impl Parser<'_> {
    pub(super) fn parameter_attributes(&mut self, ty: Type) -> Result<ParameterAttributes> {
        let mut attributes = Attributes::default();
        self.value_attributes(&mut attributes, false)?;
        self.checked_attributes(attributes, ty)
    }

    pub(super) fn value_attributes(&mut self, attributes: &mut Attributes, of_result: bool) -> Result<()> {
        loop {
            let start = self.input.offset();
            if self.input.peek() == b'"' {
                self.string_attribute(&mut attributes.kept.strings)?;
                continue;
            }
            let Some((argument, mut need, flag, fits_result)) = self.input.eat_known(value_attribute) else {
                return Ok(());
            };
            if of_result && !fits_result {
                return Err(self.misplaced_attribute(start, "a result"));
            }
            let kept = &mut attributes.kept;
            kept.flags |= flag;
            match argument {
                Argument::None => {}
                Argument::Align if self.input.peek() != b'(' => kept.align = Some(self.input.alignment()?),
                _ => {
                    self.input.expect(b'(')?;
                    self.attribute_argument(argument, flag, kept, &mut need)?;
                    self.input.expect(b')')?;
                }
            }
            attributes.needs.push((need, start));
        }
    }

    fn attribute_argument(
        &mut self,
        argument: Argument,
        flag: ParameterFlags,
        kept: &mut ParameterAttributes,
        need: &mut Need,
    ) -> Result<()> {
        match argument {
            Argument::None => {}
            Argument::Number => drop(self.input.number::<u64>(0)?),
            Argument::Align => kept.align = Some(self.input.alignment()?),
            Argument::StackAlign => kept.stack_align = Some(self.input.alignment()?),
            Argument::Type if (flag - ParameterFlags::FOREIGN_ABI).is_empty() => drop(self.any_type()?),
            Argument::Type => kept.pointee = self.ty()?,
            Argument::Range => {
                *need = Need::Range(self.ty()?);
                self.skip_integer_pair()?;
            }
            Argument::Ranges => loop {
                self.input.expect(b'(')?;
                self.skip_integer_pair()?;
                self.input.expect(b')')?;
                if !self.input.eat(b',') {
                    break;
                }
            },
            Argument::Captures => loop {
                if self.input.eat_word("ret") {
                    self.input.expect(b':')?;
                }
                self.one_of(CAPTURES, "a part of a pointer, such as `address`")?;
                if !self.input.eat(b',') {
                    break;
                }
            },
            Argument::FloatClasses if self.input.eat_number(0).is_some() => {}
            Argument::FloatClasses => loop {
                self.one_of(FLOAT_CLASSES, "a class of floats, such as `nan`")?;
                if self.input.peek() == b')' {
                    break;
                }
            },
        }
        Ok(())
    }

    fn skip_integer_pair(&mut self) -> Result<()> {
        for is_first in [true, false] {
            let is_integer = |word: &[u8]| match word {
                [b'-', digits @ ..] | digits => !digits.is_empty() && digits.iter().all(u8::is_ascii_digit),
            };
            let found = self.input.eat_known(|word| is_integer(word).then_some(()));
            found.ok_or_else(|| self.input.expected("an integer"))?;
            if is_first {
                self.input.expect(b',')?;
            }
        }
        Ok(())
    }

    pub(super) fn one_of(&mut self, words: &[&'static str], what: &str) -> Result<&'static str> {
        words.iter().copied().find(|word| self.input.eat_word(word)).ok_or_else(|| self.input.expected(what))
    }

    /// What is kept of attributes, if they fit a value of type `ty`.
    #[inline]
    pub(super) fn checked_attributes(&mut self, attributes: Attributes, ty: Type) -> Result<ParameterAttributes> {
        for &(need, offset) in &attributes.needs {
            let fits = match need {
                Need::Nothing => true,
                Need::Value => ty != Type::VOID,
                Need::Integer => ty.is_int(),
                Need::Pointer => ty.is_pointer(),
                Need::Pointers => ty.element().is_pointer(),
                Need::Floats => crate::verify::holds_floats(&self.module.types, ty),
                Need::Range(of) => of.is_int() && ty.element() == of,
            };
            if !fits {
                let place = format!("the type `{}`", self.module.types.display(ty));
                return Err(self.misplaced_attribute(offset, &place));
            }
        }
        Ok(attributes.kept)
    }

    #[cold]
    fn misplaced_attribute(&mut self, offset: u32, place: &str) -> Diagnostic {
        self.input.seek(offset);
        let word = self.input.peek_word().escape_ascii();
        self.input.error(format!("the attribute `{word}` does not apply to {place}"))
    }

    fn string_attribute(&mut self, strings: &mut StringAttributes) -> Result<()> {
        let key = self.input.string()?;
        let value = if self.input.eat(b'=') { self.input.string()? } else { b"" };
        strings.0.push((String::from_utf8_lossy(key).into(), String::from_utf8_lossy(value).into()));
        Ok(())
    }

    /// Reads the attributes of a function or a call. `user` gets those of their groups once the module is read.
    pub(super) fn function_attributes(&mut self, attributes: &mut FunctionAttributes, user: GroupUser) -> Result<()> {
        loop {
            match self.input.peek() {
                b'#' if user != GroupUser::Group && self.input.peek_at(1).is_ascii_digit() => {
                    let group = self.input.number(1)?;
                    self.groups.uses.extend((user != GroupUser::Nobody).then_some((user, group)));
                }
                b'"' => self.string_attribute(&mut attributes.strings)?,
                b'a'..=b'z' if self.function_attribute(attributes, user)? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Reads an attribute that opens with a word, if one comes next.
    fn function_attribute(&mut self, attributes: &mut FunctionAttributes, user: GroupUser) -> Result<bool> {
        let start = self.input.offset();
        match self.input.word() {
            b"memory" if self.memory_is_none()? => attributes.flags |= FunctionFlags::NO_MEMORY,
            b"memory" => {}
            b"readnone" => attributes.flags |= FunctionFlags::NO_MEMORY,
            b"align" | b"alignstack" if user == GroupUser::Group => {
                self.input.expect(b'=')?;
                self.input.alignment()?;
            }
            b"uwtable" if self.input.peek() != b'(' => {}
            word @ (b"uwtable" | b"alignstack" | b"allockind" | b"allocsize" | b"vscale_range" | b"preallocated") => {
                self.input.expect(b'(')?;
                match word {
                    b"uwtable" => drop(self.one_of(&["sync", "async"], "`sync` or `async`")?),
                    b"alignstack" => drop(self.input.alignment()?),
                    b"allockind" => drop(self.input.string()?),
                    b"preallocated" => drop(self.ty()?),
                    _ => {
                        self.input.number::<u32>(0)?;
                        if self.input.eat(b',') {
                            self.input.number::<u32>(0)?;
                        }
                    }
                }
                self.input.expect(b')')?;
            }
            word if is_plain_function_attribute(word) => {}
            word if let Some(flag) = keywords::meaning(FUNCTION_FLAGS, word) => attributes.flags |= flag,
            _ => {
                self.input.seek(start);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads the list after `memory`, and tells whether it allows no access at all.
    fn memory_is_none(&mut self) -> Result<bool> {
        self.input.expect(b'(')?;
        let (mut is_none, mut had_location) = (true, false);
        loop {
            if LOCATIONS.iter().any(|location| self.input.eat_word(location)) {
                self.input.expect(b':')?;
                had_location = true;
            } else if had_location {
                return Err(self.input.expected("a kind of memory, such as `argmem`"));
            }
            is_none &= self.one_of(&["none", "read", "write", "readwrite"], "a kind of access")? == "none";
            if !self.input.next_item(false, b')')? {
                return Ok(is_none);
            }
        }
    }

    /// What follows `attributes`.
    pub(super) fn group_definition(&mut self) -> Result<()> {
        if self.input.peek() != b'#' {
            return Err(self.input.expected("the number of an attribute group"));
        }
        let number = self.input.number(1)?;
        self.input.expect(b'=')?;
        self.input.expect(b'{')?;
        let start = self.input.offset();
        let mut attributes = self.groups.definitions.remove(&number).unwrap_or_default();
        self.function_attributes(&mut attributes, GroupUser::Group)?;
        if self.input.offset() == start || !self.input.eat(b'}') {
            return Err(self.input.expected("an attribute of functions"));
        }
        self.groups.definitions.insert(number, attributes);
        Ok(())
    }

    /// Hands out the attributes of groups. As in LLVM, a group that is not defined is empty.
    pub(super) fn apply_groups(&mut self) -> Result<()> {
        let mut budget = MAX_GROUP_COPY_BYTES + 16 * self.input.offset() as usize;
        let mut asm_flags = vec![Vec::new(); self.module.bodies.len()];
        for &(user, number) in &self.groups.uses {
            let Some(group) = self.groups.definitions.get(&number) else { continue };
            if let GroupUser::Function(id) = user
                && let SymbolKind::Function(function) = &mut self.symbols.get_mut(id).kind
            {
                let bytes = group.strings.0.iter().map(|(key, value)| 64 + key.len() + value.len()).sum();
                let Some(left) = budget.checked_sub(bytes) else {
                    let message = "the attribute groups are too large for so many uses";
                    return Err(Diagnostic::at(self.symbols.get(id).offset, message));
                };
                budget = left;
                function.attributes.flags |= group.flags;
                function.attributes.strings.0.extend_from_slice(&group.strings.0);
            } else if let GroupUser::Asm { function, index } = user {
                asm_flags[function].resize(self.module.bodies[function].1.asms.len(), FunctionFlags::empty());
                asm_flags[function][index] |= group.flags;
            }
        }
        for ((_, body), flags) in self.module.bodies.iter_mut().zip(asm_flags).filter(|pair| !pair.1.is_empty()) {
            for inst in body.insts().filter(|&inst| body[inst].opcode == op::INLINE_ASM).collect::<Vec<_>>() {
                let (asm, index) = (body[inst].asm(), body[inst].asm().index() as usize);
                body[inst].aux = with_call_attributes(asm, flags[index], &body.asms[index].constraints).into();
            }
        }
        Ok(())
    }
}
