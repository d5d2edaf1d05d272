//! Types, and the definitions of named ones. A typed pointer such as `float*` is read as `ptr`.

use rustc_hash::FxHashMap;

use super::names::{Name, Names};
use super::{Parser, unsupported};
use crate::ir::{Kind, Type, TypeDef, ty};
use crate::{Diagnostic, Result};

/// A name for a type other than a struct is replaced by that type, which must stay short when it is written out.
const MAX_ALIAS_BYTES: u32 = 1024;
const RECENT_TYPES: usize = 31;

#[derive(Default)]
pub struct NamedTypes<'a> {
    names: Names<'a, Option<Named>>,
    /// Where each named struct is defined, or else first used.
    structs: FxHashMap<Type, (u32, Name<'a>)>,
    /// The length of all that aliases have stood for.
    expanded_bytes: u64,
    recent: [(&'a [u8], Type); RECENT_TYPES],
}

#[derive(Clone, Copy)]
struct Named {
    ty: Type,
    defined: bool,
    alias_bytes: u32,
}

impl NamedTypes<'_> {
    /// Where a named struct is defined.
    pub fn offset(&self, ty: Type) -> Option<u32> {
        self.structs.get(&ty).map(|place| place.0)
    }
}

/// Whether the token may go on with the type before it: `*`, a list of parameters, or `addrspace`.
#[inline(always)]
fn opens_suffix(first: u8) -> bool {
    matches!(first, b'*' | b'(' | b'a')
}

#[cold]
fn out_of_range(offset: u32, what: &str, limit: u32, unit: &str) -> Diagnostic {
    Diagnostic::at(offset, format!("{what} must have from 1 to {limit} {unit}"))
}

impl<'a> Parser<'a> {
    /// The type of a value.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let is_whole = |next| !opens_suffix(next);
        if self.input.eat_exactly("i32 ", is_whole) {
            Ok(ty::I32)
        } else if self.input.eat_exactly("i64 ", is_whole) {
            Ok(ty::I64)
        } else if self.input.eat_exactly("float ", is_whole) {
            Ok(ty::F32)
        } else {
            self.other_value_type()
        }
    }

    #[inline(never)]
    fn other_value_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        let ty = self.any_type()?;
        if ty == Type::VOID || ty.is_interned() {
            self.check_value_type(ty, start)?;
        }
        Ok(ty)
    }

    fn check_value_type(&self, ty: Type, offset: u32) -> Result<()> {
        if ty == Type::VOID || matches!(self.module.types.get(ty), Some(TypeDef::Function { .. })) {
            return Err(Diagnostic::at(offset, format!("no value has the type `{}`", self.module.types.display(ty))));
        }
        Ok(())
    }

    /// A type that may also be `void` or that of a function.
    #[inline]
    pub(super) fn any_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        let ty = match self.input.peek() {
            b'p' if self.input.eat_word("ptr") => {
                let space = self.address_space()?.unwrap_or(0);
                if self.input.peek() == b'*' {
                    return Err(self.input.error("`ptr*` is not a type: write `ptr`"));
                }
                Type::pointer(space)
            }
            b'i' if let Some(bits) = self.input.eat_number(1) => {
                if bits == 0 || bits > Type::MAX_INT_BITS.into() {
                    return Err(out_of_range(start, "an integer", Type::MAX_INT_BITS, "bits"));
                }
                Type::int(bits as u32)
            }
            b'f' if self.input.eat_word("float") => ty::F32,
            b'<' | b'[' | b'{' if self.depth == 0 => self.recent_or_compound_type()?,
            b'<' | b'[' | b'{' => self.nested(Self::compound_type)?,
            b'%' => self.named_type()?,
            _ => self.rarer_type()?,
        };
        if opens_suffix(self.input.peek()) { self.type_suffixes(ty, start) } else { Ok(ty) }
    }

    /// A vector, array or struct is most often spelled just as one of the last few were.
    fn recent_or_compound_type(&mut self) -> Result<Type> {
        let (start, rest) = (self.input.offset(), self.input.rest());
        let slot = usize::from(self.input.peek_at(1) ^ self.input.peek_at(5) ^ self.input.peek_at(7)) % RECENT_TYPES;
        let (spelling, ty) = self.types.recent[slot];
        if !spelling.is_empty() && rest.starts_with(spelling) {
            self.input.advance(spelling.len());
            return Ok(ty);
        }
        let expanded = self.types.expanded_bytes;
        let ty = self.nested(Self::compound_type)?;
        // A comment after it would have to end in the same place, and an alias within it must be counted.
        let spelling = self.input.since(start).trim_ascii_end();
        if !spelling.contains(&b';') && self.types.expanded_bytes == expanded {
            self.types.recent[slot] = (spelling, ty);
        }
        Ok(ty)
    }

    fn rarer_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        Ok(match self.input.word() {
            b"void" => Type::VOID,
            b"half" => ty::F16,
            b"bfloat" => ty::BF16,
            b"double" => ty::F64,
            b"x86_fp80" => Type::new(Kind::ExoticFloat, 80, 0),
            b"fp128" => Type::new(Kind::ExoticFloat, 128, 0),
            b"ppc_fp128" => Type::new(Kind::ExoticFloat, 129, 0),
            b"label" => Type::new(Kind::Label, 0, 0),
            b"token" => Type::new(Kind::Token, 0, 0),
            b"metadata" => Type::new(Kind::Metadata, 0, 0),
            b"target" => self.nested(Self::extension_type)?,
            b"x86_amx" => return Err(unsupported(start, "the type `x86_amx`")),
            _ => {
                self.input.seek(start);
                return Err(self.input.expected("a type"));
            }
        })
    }

    /// `addrspace(N)`, if it comes next.
    #[inline(always)]
    pub(super) fn address_space(&mut self) -> Result<Option<u16>> {
        if self.input.peek() != b'a' {
            return Ok(None);
        } else if let Some([digit @ b'0'..=b'9', b')', ..]) = self.input.rest().strip_prefix(b"addrspace(") {
            self.input.advance("addrspace(0)".len());
            return Ok(Some((digit - b'0').into()));
        }
        self.other_address_space()
    }

    fn other_address_space(&mut self) -> Result<Option<u16>> {
        if !self.input.eat_word("addrspace") {
            return Ok(None);
        }
        self.input.expect(b'(')?;
        let space = if self.input.peek() == b'"' { self.symbolic_space()? } else { self.input.number(0)? };
        self.input.expect(b')')?;
        Ok(Some(space))
    }

    fn symbolic_space(&mut self) -> Result<u16> {
        let start = self.input.offset();
        match self.input.string()? {
            b"A" => Ok(self.spaces.stack),
            b"G" => Ok(self.spaces.global),
            b"P" => Ok(self.spaces.program),
            _ => Err(Diagnostic::at(start, r#"an address space is a number, "A", "G" or "P""#)),
        }
    }

    fn type_suffixes(&mut self, mut ty: Type, start: u32) -> Result<Type> {
        loop {
            if self.input.peek() == b'(' {
                self.check_result_type(ty, start)?;
                ty = self.nested(|parser| parser.function_type(ty))?;
                continue;
            }
            let space = self.address_space()?;
            if space.is_none() && self.input.peek() != b'*' {
                return Ok(ty);
            }
            self.input.expect(b'*')?;
            if matches!(ty.kind(), Kind::Void | Kind::Label | Kind::Metadata | Kind::Token) {
                return Err(self.misplaced(ty, "a pointer cannot point to", start));
            }
            ty = Type::pointer(space.unwrap_or(0));
        }
    }

    #[inline]
    pub(super) fn check_result_type(&self, ty: Type, offset: u32) -> Result<()> {
        if matches!(ty.kind(), Kind::Label | Kind::Metadata)
            || matches!(self.module.types.get(ty), Some(TypeDef::Function { .. }))
        {
            return Err(self.misplaced(ty, "a function cannot return", offset));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn misplaced(&self, ty: Type, what: &str, offset: u32) -> Diagnostic {
        Diagnostic::at(offset, format!("{what} `{}`", self.module.types.display(ty)))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.input.expect(b'(')?;
        let (mut parameters, mut variadic) = (Vec::new(), false);
        while !variadic && self.input.next_item(parameters.is_empty(), b')')? {
            variadic = self.eat_ellipsis()?;
            if !variadic {
                parameters.push(self.ty()?);
            }
        }
        Ok(self.module.types.intern(TypeDef::Function { result, parameters: parameters.into(), variadic }))
    }

    /// Takes the `...)` that ends a variadic list.
    #[inline]
    pub(super) fn eat_ellipsis(&mut self) -> Result<bool> {
        if self.input.eat_word("...") { self.input.expect(b')').map(|()| true) } else { Ok(false) }
    }

    fn compound_type(&mut self) -> Result<Type> {
        if let Some((fields, packed)) = self.struct_body()? {
            return Ok(self.module.types.intern(TypeDef::Struct { name: None, fields, packed }));
        }
        let (start, is_array) = (self.input.offset(), self.input.peek() == b'[');
        self.input.advance(1);
        if self.input.eat_word("vscale") {
            return Err(unsupported(start, "a scalable vector"));
        }
        let count: u64 = self.input.number(0)?;
        self.input.expect_word("x")?;
        let element = self.member_type()?;
        self.input.expect(if is_array { b']' } else { b'>' })?;
        if is_array {
            Ok(self.module.types.intern(TypeDef::Array { element, count }))
        } else if count == 0 || count > Type::MAX_LANES.into() {
            Err(out_of_range(start, "a vector", Type::MAX_LANES, "lanes"))
        } else if element.is_int() || element.is_float() || element.is_pointer() {
            Ok(element.with_lanes(count as u32))
        } else {
            Err(self.misplaced(element, "a vector cannot hold", start))
        }
    }

    #[inline]
    fn member_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        match self.ty()? {
            ty if matches!(ty.kind(), Kind::Label | Kind::Metadata | Kind::Token) => {
                Err(self.misplaced(ty, "another type cannot hold", start))
            }
            ty => Ok(ty),
        }
    }

    /// The fields of a struct and whether it is packed, if one comes next.
    fn struct_body(&mut self) -> Result<Option<(Box<[Type]>, bool)>> {
        let start = self.input.offset();
        let packed = self.input.eat(b'<');
        if !self.input.eat(b'{') {
            self.input.seek(start);
            return Ok(None);
        }
        let mut fields = smallvec::SmallVec::<[Type; 32]>::new();
        while self.input.next_item(fields.is_empty(), b'}')? {
            fields.push(self.member_type()?);
        }
        if packed {
            self.input.expect(b'>')?;
        }
        Ok(Some((fields[..].into(), packed)))
    }

    fn extension_type(&mut self) -> Result<Type> {
        self.input.expect(b'(')?;
        let name = self.input.string()?.into();
        let (mut types, mut numbers) = (Vec::new(), Vec::new());
        while self.input.next_item(false, b')')? {
            if self.input.peek().is_ascii_digit() || !numbers.is_empty() {
                numbers.push(self.input.number(0)?);
            } else {
                types.push(self.any_type()?);
            }
        }
        Ok(self.module.types.intern(TypeDef::Extension { name, types: types.into(), numbers: numbers.into() }))
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        let name = self.input.name(1)?;
        let named = self.named(name, start);
        self.types.expanded_bytes += u64::from(named.alias_bytes);
        Ok(named.ty)
    }

    /// What a name stands for. A new one is an opaque struct.
    fn named(&mut self, name: Name<'a>, offset: u32) -> Named {
        *self.types.names.entry(name).get_or_insert_with(|| {
            let mut spelling = match name {
                Name::Number(number) => number.to_string().into_bytes(),
                Name::Text(text) => text.to_vec(),
            };
            // `%0` and `%"0"` are different types.
            loop {
                let ty = self.module.types.intern(TypeDef::Opaque { name: spelling[..].into() });
                if self.types.structs.entry(ty).or_insert((offset, name)).1 == name {
                    return Named { ty, defined: false, alias_bytes: 0 };
                }
                spelling.push(b'.');
            }
        })
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let start = self.input.offset();
        let name = self.input.name(1)?;
        self.input.expect(b'=')?;
        self.input.expect_word("type")?;
        if self.types.names.entry(name).is_some_and(|named| named.defined) {
            return Err(Diagnostic::at(start, format!("the type `%{name}` is defined twice")));
        }
        let body = self.struct_body()?;
        if body.is_none() && !self.input.eat_word("opaque") {
            return self.alias_definition(name, start);
        }
        let named = Named { defined: true, ..self.named(name, start) };
        *self.types.names.entry(name) = Some(named);
        self.types.structs.insert(named.ty, (start, name));
        if let (Some((fields, packed)), Some(TypeDef::Opaque { name })) = (body, self.module.types.get(named.ty)) {
            self.module.types.define(named.ty, TypeDef::Struct { name: Some(name.clone()), fields, packed });
        }
        Ok(())
    }

    fn alias_definition(&mut self, name: Name<'a>, start: u32) -> Result<()> {
        let (offset, expanded) = (self.input.offset(), self.types.expanded_bytes);
        let ty = self.any_type()?;
        let written = u64::from(self.input.offset() - offset).min((MAX_ALIAS_BYTES / 8).into());
        let alias_bytes = written + self.types.expanded_bytes - expanded;
        if alias_bytes > MAX_ALIAS_BYTES.into() {
            return Err(Diagnostic::at(start, format!("the type `%{name}` is built from too many other aliases")));
        }
        match self.types.names.entry(name).replace(Named { ty, defined: true, alias_bytes: alias_bytes as u32 }) {
            Some(_) => Err(Diagnostic::at(start, format!("`%{name}` is no struct, so it must be defined before use"))),
            None => Ok(()),
        }
    }

    pub(super) fn check_types_defined(&mut self) -> Result<()> {
        let NamedTypes { names, structs, .. } = &mut self.types;
        let undefined = structs.values().filter(|place| names.entry(place.1).is_some_and(|named| !named.defined));
        match undefined.min_by_key(|place| place.0) {
            Some((offset, name)) => Err(Diagnostic::at(*offset, format!("the type `%{name}` is not defined"))),
            None => Ok(()),
        }
    }
}
