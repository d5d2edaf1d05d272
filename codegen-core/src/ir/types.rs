//! Types. Scalars and vectors are encoded in the handle itself, so passes make and inspect them with no table.
//! Only arrays, structs, functions and target extension types are interned.

use rustc_hash::FxHashMap;

/// The kind of a scalar, or of a vector's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Void,
    Int,
    Half,
    BFloat,
    Float,
    Double,
    /// `x86_fp80`, `fp128` (128 bits) or `ppc_fp128` (129, of which 128 count). No operation on them is compiled.
    ExoticFloat,
    Pointer,
    /// The type of an enum's members, such as condition codes.
    Tag,
    Label,
    Token,
    Metadata,
    /// Adjacent registers, which only target nodes and instructions work on.
    Tuple,
    /// Defined in the module's [`Types`].
    Interned,
}

/// From the top: 4 bits of kind, 12 of lanes (0 for a scalar), and 16 of width or address space. An interned type has
/// its index in place of the last two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

impl Type {
    pub const VOID: Type = Type::new(Kind::Void, 0, 0);
    pub const MAX_INT_BITS: u32 = 4096;
    pub const MAX_LANES: u32 = 2048;

    /// `payload` is the width, or a pointer's address space. `lanes` is 0 for a scalar.
    pub const fn new(kind: Kind, payload: u32, lanes: u32) -> Type {
        debug_assert!(payload <= 0xffff && lanes <= 0xfff);
        Type((kind as u32) << 28 | lanes << 16 | payload)
    }

    pub const fn int(bits: u32) -> Type {
        Type::new(Kind::Int, bits, 0)
    }

    pub const fn pointer(space: u16) -> Type {
        Type::new(Kind::Pointer, space as u32, 0)
    }

    pub const fn from_bits(bits: u32) -> Type {
        Type(bits)
    }

    pub const fn into_bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        match self.0 >> 28 {
            0 => Kind::Void,
            1 => Kind::Int,
            2 => Kind::Half,
            3 => Kind::BFloat,
            4 => Kind::Float,
            5 => Kind::Double,
            6 => Kind::ExoticFloat,
            7 => Kind::Pointer,
            8 => Kind::Tag,
            9 => Kind::Label,
            10 => Kind::Token,
            11 => Kind::Metadata,
            12 => Kind::Tuple,
            _ => Kind::Interned,
        }
    }

    #[inline]
    pub const fn is_interned(self) -> bool {
        matches!(self.kind(), Kind::Interned)
    }

    /// The number of lanes, or 0 if this is no vector.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_interned() { 0 } else { self.0 >> 16 & 0xfff }
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.lanes() != 0
    }

    /// A vector's element type. Any other type is its own.
    #[inline]
    pub const fn element(self) -> Type {
        self.with_lanes(0)
    }

    /// A vector of this type's element, or the element itself if `lanes` is 0.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Type {
        if self.is_interned() { self } else { Type(self.0 & !(0xfff << 16) | lanes << 16) }
    }

    /// Whether this is a scalar integer.
    #[inline]
    pub const fn is_int(self) -> bool {
        self.0 >> 16 == Type::int(0).0 >> 16
    }

    /// Whether this is a scalar float.
    #[inline]
    pub const fn is_float(self) -> bool {
        !self.is_vector()
            && matches!(self.kind(), Kind::Half | Kind::BFloat | Kind::Float | Kind::Double | Kind::ExoticFloat)
    }

    /// Whether this is a scalar pointer.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.0 >> 16 == Type::pointer(0).0 >> 16
    }

    /// The address space of a pointer, or of a vector of pointers.
    #[inline]
    pub const fn space(self) -> u16 {
        self.0 as u16
    }

    /// The width of an integer or float, or of one lane of them. A pointer's width is in the data layout.
    #[inline]
    pub const fn element_bits(self) -> u32 {
        match self.0 & 0xffff {
            129 if matches!(self.kind(), Kind::ExoticFloat) => 128,
            bits => bits,
        }
    }

    /// The width of an integer or float, or of a whole vector of them.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.element_bits() * if self.is_vector() { self.lanes() } else { 1 }
    }

    /// Ones in the bits that a constant of this type keeps in its node.
    #[inline]
    pub const fn mask(self) -> u64 {
        match self.kind() {
            Kind::Pointer | Kind::Tag => u64::MAX,
            _ if self.bits() >= 64 => u64::MAX,
            _ => (1 << self.bits()) - 1,
        }
    }

    /// The name under which descriptions know this type: `odd_int` for an unusual width, and `ptr` for any pointer.
    #[inline]
    pub const fn described(self) -> Type {
        if self.is_pointer() {
            Type::pointer(0)
        } else if self.is_int() && !matches!(self.element_bits(), 1 | 8 | 16 | 32 | 64 | 128) {
            Type::int(0)
        } else {
            self
        }
    }

    pub(crate) fn index(self) -> usize {
        (self.0 & 0x0fff_ffff) as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeDef {
    Array {
        element: Type,
        count: u64,
    },
    /// A struct with a name is distinct from every other.
    Struct {
        name: Option<Box<[u8]>>,
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A named struct with no body.
    Opaque {
        name: Box<[u8]>,
    },
    Function {
        result: Type,
        parameters: Box<[Type]>,
        variadic: bool,
    },
    Extension {
        name: Box<[u8]>,
        types: Box<[Type]>,
        numbers: Box<[u32]>,
    },
}

/// The interned types of a module. A type's parts may be defined after it, but no type contains itself.
#[derive(Clone, Debug, Default)]
pub struct Types {
    definitions: Vec<TypeDef>,
    handles: FxHashMap<TypeDef, Type>,
}

impl Types {
    pub fn intern(&mut self, definition: TypeDef) -> Type {
        let definitions = &mut self.definitions;
        *self.handles.entry(definition).or_insert_with_key(|definition| {
            definitions.push(definition.clone());
            Type(Type::new(Kind::Interned, 0, 0).0 | (definitions.len() - 1) as u32)
        })
    }

    /// Gives a body to a struct that was interned as [`TypeDef::Opaque`].
    pub fn define(&mut self, handle: Type, definition: TypeDef) {
        self.definitions[handle.index()] = definition;
    }

    #[inline]
    pub fn get(&self, ty: Type) -> Option<&TypeDef> {
        ty.is_interned().then(|| &self.definitions[ty.index()])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Type, &TypeDef)> {
        (Type::new(Kind::Interned, 0, 0).0..).map(Type).zip(&self.definitions)
    }

    /// The number of members of an array or struct.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self.get(ty)? {
            TypeDef::Array { count, .. } => Some(*count),
            TypeDef::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of a struct's field, or of an array's or vector's element whatever `index` is.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.get(ty) {
            Some(TypeDef::Array { element, .. }) => Some(*element),
            Some(TypeDef::Struct { fields, .. }) => fields.get(usize::try_from(index).ok()?).copied(),
            _ => ty.is_vector().then(|| ty.element()),
        }
    }

    /// The type as LLVM IR spells it.
    pub fn display(&self, ty: Type) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| self.write(ty, f))
    }

    fn write(&self, ty: Type, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |types: &[Type]| types.iter().map(|&ty| self.display(ty).to_string()).collect::<Vec<_>>();
        if ty.is_vector() {
            return write!(f, "<{} x {}>", ty.lanes(), self.display(ty.element()));
        }
        match ty.kind() {
            Kind::Void => f.write_str("void"),
            Kind::Int => write!(f, "i{}", ty.bits()),
            Kind::Half => f.write_str("half"),
            Kind::BFloat => f.write_str("bfloat"),
            Kind::Float => f.write_str("float"),
            Kind::Double => f.write_str("double"),
            Kind::ExoticFloat => f.write_str(match ty.0 & 0xffff {
                80 => "x86_fp80",
                128 => "fp128",
                _ => "ppc_fp128",
            }),
            Kind::Pointer if ty.space() == 0 => f.write_str("ptr"),
            Kind::Pointer => write!(f, "ptr addrspace({})", ty.space()),
            Kind::Tag => f.write_str("tag"),
            Kind::Tuple => write!(f, "tuple{}", ty.bits() / 32),
            Kind::Label => f.write_str("label"),
            Kind::Token => f.write_str("token"),
            Kind::Metadata => f.write_str("metadata"),
            Kind::Interned => match &self.definitions[ty.index()] {
                TypeDef::Array { element, count } => write!(f, "[{count} x {}]", self.display(*element)),
                TypeDef::Struct { name: Some(name), .. } | TypeDef::Opaque { name } => {
                    write!(f, "%{}", super::display_name(name))
                }
                TypeDef::Struct { fields, packed: true, .. } => write!(f, "<{{ {} }}>", list(fields).join(", ")),
                TypeDef::Struct { fields, .. } => write!(f, "{{ {} }}", list(fields).join(", ")),
                TypeDef::Function { result, parameters, variadic } => {
                    let mut parts = list(parameters);
                    parts.extend(variadic.then(|| "...".to_owned()));
                    write!(f, "{} ({})", self.display(*result), parts.join(", "))
                }
                TypeDef::Extension { name, types, numbers } => {
                    let mut parts = vec![super::display_string(name).to_string()];
                    parts.extend(list(types).into_iter().chain(numbers.iter().map(u32::to_string)));
                    write!(f, "target({})", parts.join(", "))
                }
            },
        }
    }
}
