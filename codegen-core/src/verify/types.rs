//! What the other checks need to know about types, and the limits on their depth and size.

use crate::ir::{Kind, Type, TypeDef, Types};
use crate::llvm::limits::{MAX_MEMORY_SCALARS, MAX_NESTING, MAX_VALUE_SCALARS};
use crate::{Diagnostic, Result};

pub struct TypeFacts<'a> {
    pub types: &'a Types,
    /// By the index of an interned type.
    shapes: Vec<Option<Shape>>,
}

#[derive(Clone, Copy)]
struct Shape {
    depth: u32,
    /// An empty aggregate counts as one, since a walk over the members visits it too.
    scalars: u64,
    is_sized: bool,
}

impl<'a> TypeFacts<'a> {
    /// Fails if a type holds itself or is nested too deep. `offset` tells where a named struct is defined.
    pub fn new(types: &'a Types, offset: impl Fn(Type) -> Option<u32>) -> Result<Self> {
        let mut facts = TypeFacts { types, shapes: vec![None; types.iter().count()] };
        let mut path = Vec::new();
        for (ty, _) in types.iter() {
            if facts.measure(ty, &mut path).is_none() {
                let culprit = path.iter().enumerate().find(|&(index, ty)| path[..index].contains(ty));
                return Err(match culprit {
                    Some((_, &ty)) => Diagnostic::at(
                        offset(ty).unwrap_or(0),
                        format!("the type `{}` holds itself", types.display(ty)),
                    ),
                    None => Diagnostic::at(
                        path.iter().find_map(|&ty| offset(ty)).unwrap_or(0),
                        format!("a type is nested deeper than the limit of {MAX_NESTING}"),
                    ),
                });
            }
        }
        Ok(facts)
    }

    /// Gives nothing if the type is too deep, and then leaves the way into it in `path`.
    fn measure(&mut self, ty: Type, path: &mut Vec<Type>) -> Option<Shape> {
        let Some(definition) = self.types.get(ty) else { return Some(self.shape(ty)) };
        if let Some(shape) = self.shapes[ty.index()] {
            return Some(shape);
        }
        path.push(ty);
        if path.len() > MAX_NESTING as usize {
            return None;
        }
        let (parts, count, is_sized) = match definition {
            TypeDef::Array { element, count } => (std::slice::from_ref(element), *count, true),
            TypeDef::Struct { fields, .. } => (&fields[..], 1, true),
            TypeDef::Extension { .. } => (&[][..], 1, true),
            TypeDef::Opaque { .. } | TypeDef::Function { .. } => (&[][..], 1, false),
        };
        let mut shape = Shape { depth: 1, scalars: 0, is_sized };
        for &part in parts {
            let part = self.measure(part, path)?;
            shape.depth = shape.depth.max(part.depth + 1);
            shape.scalars = shape.scalars.saturating_add(part.scalars.saturating_mul(count));
            shape.is_sized &= part.is_sized;
        }
        if shape.depth > MAX_NESTING {
            return None;
        }
        path.pop();
        Some(*self.shapes[ty.index()].insert(Shape { scalars: shape.scalars.max(1), ..shape }))
    }

    #[inline]
    fn shape(&self, ty: Type) -> Shape {
        let known = if ty.is_interned() { self.shapes[ty.index()] } else { None };
        known.unwrap_or_else(|| Shape {
            depth: 0,
            scalars: ty.lanes().max(1).into(),
            is_sized: !matches!(ty.kind(), Kind::Void | Kind::Label | Kind::Token | Kind::Metadata),
        })
    }

    /// Checks that the type can be in memory.
    #[inline]
    pub fn check_sized(&self, ty: Type) -> Result<()> {
        match self.shape(ty) {
            Shape { is_sized: false, .. } => Err(self.error(ty, "has no size")),
            Shape { scalars, .. } if scalars > MAX_MEMORY_SCALARS => {
                Err(self.too_large(ty, MAX_MEMORY_SCALARS, "memory"))
            }
            _ => Ok(()),
        }
    }

    /// Checks that an aggregate which is held as a value has a size, and is small enough.
    #[inline]
    pub fn check_value(&self, ty: Type) -> Result<()> {
        match ty.is_interned().then(|| self.shape(ty)) {
            Some(shape) if shape.scalars > MAX_VALUE_SCALARS => Err(self.too_large(ty, MAX_VALUE_SCALARS, "a value")),
            Some(_) => self.check_sized(ty),
            None => Ok(()),
        }
    }

    #[cold]
    fn too_large(&self, ty: Type, limit: u64, place: &str) -> Diagnostic {
        self.error(ty, &format!("is over the limit of {limit} scalars in {place}"))
    }

    #[cold]
    fn error(&self, ty: Type, what: &str) -> Diagnostic {
        Diagnostic::new(format!("the type `{}` {what}", self.types.display(ty)))
    }
}

/// Whether fast-math flags apply to the type: floats, vectors of them, and arrays and uniform literal structs of those.
pub fn holds_floats(types: &Types, mut ty: Type) -> bool {
    if let Some(TypeDef::Struct { name: None, fields, .. }) = types.get(ty) {
        return fields.first().is_some_and(|first| first.element().is_float() && fields.iter().all(|f| f == first));
    }
    while let Some(TypeDef::Array { element, .. }) = types.get(ty) {
        ty = *element;
    }
    ty.element().is_float()
}
