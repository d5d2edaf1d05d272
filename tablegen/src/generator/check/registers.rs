//! Checks that each convention can place each legal type, and that each bank can be copied and spilled.

use crate::generator::description::Description;
use crate::generator::errors::listed;
use crate::generator::model::{ConventionAction, ConventionActionKind as Kind, Row, ValueType};
use crate::{Datum, Warning};

pub fn check(description: &Description, warnings: &mut Vec<Warning>) {
    conventions(description, warnings);
    banks(description, warnings);
}

fn conventions(description: &Description, warnings: &mut Vec<Warning>) {
    let model = description.model;
    let has_banks = !rows(description, "Bank").is_empty();
    // With banks, the actions see each register of a value as an `i32`.
    let is_passed = |ty: &&ValueType| match has_banks {
        true => ty.id == "i32",
        false => ty.id == "ptr" || model.classes.iter().any(|class| class.types.contains(&ty.id)),
    };
    for record in &model.calling_convs {
        // A kernel can do without results, and its arguments can be the runtime's business.
        let users = model.conventions.iter().filter(|one| one.arguments == record.id || one.results == record.id);
        if users.clone().all(|one| one.is_kernel) && (record.actions.is_empty() || users.count() == 0) {
            continue;
        }
        let is_left = |ty: &&ValueType| {
            let mut ty = *ty;
            !record.actions.iter().any(|action| assigns(description, action, &mut ty))
        };
        let left: Vec<&str> = model.types.iter().filter(is_passed).filter(is_left).map(|ty| ty.id.as_str()).collect();
        if !left.is_empty() {
            warnings.push(Warning::at(&record.location, format!("`{}` has no place for {}", record.id, listed(left))));
        }
    }
}

/// Whether an action places a value that has no attributes. It may change the type instead.
fn assigns<'m>(description: &Description<'m>, action: &ConventionAction, ty: &mut &'m ValueType) -> bool {
    let applies = match action.kind {
        Kind::CCIfTypeKind => action.types.contains(&ty.id),
        Kind::CCIfIntegerUpToKind => ty.kind == "IntKind" && ty.lanes == 0 && ty.bits <= action.amount,
        Kind::CCIfNotInRegKind => true,
        Kind::CCIfByValKind | Kind::CCIfInRegKind => false,
        Kind::CCPromoteKind => {
            *ty = action.types.first().and_then(|name| description.types.get(name)).unwrap_or(ty);
            false
        }
        Kind::CCScalarSlotKind | Kind::CCByteSlotKind | Kind::CCRegisterKind | Kind::CCStackKind => return true,
    };
    applies && action.then.as_deref().is_some_and(|then| assigns(description, then, ty))
}

/// A record of an exported class.
struct Record<'m> {
    fields: &'m [(String, String)],
    row: &'m Row,
}

impl Record<'_> {
    /// Whether a field is `wanted`, or is a list that has it.
    fn has(&self, field: &str, wanted: &Datum) -> bool {
        let value = self.fields.iter().zip(&self.row.values).find(|((name, _), _)| name == field);
        value.is_some_and(|(_, value)| value == wanted || matches!(value, Datum::List(items) if items.contains(wanted)))
    }
}

fn rows<'m>(description: &Description<'m>, class: &str) -> Vec<Record<'m>> {
    let export = description.export(class).into_iter();
    export.flat_map(|export| export.rows.iter().map(|row| Record { fields: &export.fields, row })).collect()
}

fn banks(description: &Description, warnings: &mut Vec<Warning>) {
    let [banks, moves, in_lanes, on_stack] =
        ["Bank", "RegisterMove", "LaneSpill", "StackSpill"].map(|class| rows(description, class));
    let (one, name) = (Datum::Int(1), |bank: &Record| Datum::Record(bank.row.id.clone()));
    let hub = banks.iter().find(|bank| bank.has("PerLane", &one)).map(name);
    let is_direct = |to: &Datum, from: &Datum| {
        moves.iter().any(|row| row.has("To", to) && row.has("From", from) && row.has("Width", &one))
    };
    let can_move = |to: &Datum, from: &Datum| {
        is_direct(to, from) || hub.as_ref().is_some_and(|hub| is_direct(hub, from) && is_direct(to, hub))
    };
    let has_slots = |bank: &Datum| on_stack.iter().any(|row| row.has("Bank", bank) && row.has("Width", &one));
    for record in &banks {
        let (bank, Row { id, location, .. }) = (name(record), record.row);
        let unreached = banks.iter().filter(|from| !can_move(&bank, &name(from))).map(|from| &from.row.id);
        let unreached = listed(unreached);
        if !unreached.is_empty() {
            warnings
                .push(Warning::at(location, format!("no `RegisterMove` copies one unit to `{id}` from {unreached}")));
        }
        let by_hub = hub.as_ref().is_some_and(|hub| has_slots(hub) && is_direct(hub, &bank) && is_direct(&bank, hub));
        if !(has_slots(&bank) || by_hub || in_lanes.iter().any(|row| row.has("Bank", &bank))) {
            warnings.push(Warning::at(location, format!("`{id}` has no `StackSpill` of one unit and no `LaneSpill`")));
        }
    }
}
