//! Reading records by hand: lookups, values, locations, and messages raised at them.

use tdforge_tablegen::{Record, Records, Value};

use crate::load;

const TEXT: &str = "class Part { int cost = 1; string maker = \"acme\"; }
class Wheel : Part { let cost = 5; bits<2> size; bits<3> stamp = {size, 1}; }
def zeta : Wheel;
def bolt : Part;
let maker = \"own\" in
def alpha : Wheel { dag fitted = (bolt:$how zeta:$front, [2, 3], $spare); }";

fn names<'r>(records: impl Iterator<Item = Record<'r>>) -> Vec<&'r str> {
    records.map(Record::name).collect()
}

#[test]
fn records_come_in_the_order_of_definition() {
    let records = load(TEXT);
    assert_eq!(names(records.iter()), ["zeta", "bolt", "alpha"]);
    assert_eq!(names(records.of_class("Wheel").unwrap()), ["zeta", "alpha"]);
    assert_eq!(records.classes().collect::<Vec<_>>(), ["Part", "Wheel"]);
    assert!(records.get("Wheel").is_none() && records.of_class("bolt").is_err());
    let bolt = records.get("bolt").unwrap();
    assert!(bolt.is_a("Part") && !bolt.is_a("Wheel") && !bolt.is_a("Unknown"));
}

#[test]
fn a_field_is_located_where_it_got_its_value() {
    let records = load(TEXT);
    let place = |record, field| records.get(record).unwrap().field(field).unwrap().location().to_string();
    assert_eq!(place("bolt", "cost"), "test.td:1:18");
    assert_eq!(place("zeta", "cost"), "test.td:2:26");
    assert_eq!(place("alpha", "maker"), "test.td:5:5");
    assert_eq!(records.get("alpha").unwrap().location().to_string(), "test.td:6:5");
}

#[test]
fn a_dag_is_walked() {
    let records = load(TEXT);
    let Value::Dag(dag) = records.get("alpha").unwrap().field("fitted").unwrap().value() else { panic!("no dag") };
    assert!(matches!(dag.operator(), Value::Record(operator) if Some(operator) == records.get("bolt")));
    assert_eq!(dag.name(), Some("how"));
    let args: Vec<_> = dag.args().collect();
    let [(Some("front"), Value::Record(front)), (None, Value::List(list)), (Some("spare"), Value::Unset)] = args[..]
    else {
        panic!("unexpected arguments {args:?}")
    };
    assert_eq!(front.get::<u8>("cost").unwrap(), 5);
    assert_eq!(list.iter().map(Value::as_int).collect::<Vec<_>>(), [Some(2), Some(3)]);
}

#[test]
fn bits_that_refer_to_a_field_say_which() {
    let records = load(TEXT);
    let stamp = records.get("zeta").unwrap().field("stamp").unwrap();
    assert_eq!((stamp.type_name().as_str(), stamp.value().as_int()), ("bits<3>", None));
    let Value::Bits(bits) = stamp.value() else { panic!("no bits") };
    let bits: Vec<_> = bits.iter().collect();
    let [Value::Bit(true), Value::Expression(low), Value::Expression(high)] = bits[..] else { panic!("{bits:?}") };
    assert_eq!((low.as_field_bit(), high.to_string().as_str()), (Some(("size", 0)), "size{1}"));
}

#[test]
fn a_user_raises_messages_at_records_and_fields() {
    let records = load(TEXT);
    let alpha = records.get("alpha").unwrap();
    let messages = [
        alpha.warning("unsold").to_string(),
        alpha.field("cost").unwrap().error("too dear").to_string(),
        alpha.get::<u8>("costs").unwrap_err().to_string(),
    ];
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn records_are_shared_between_threads() {
    let records: &Records = &load(TEXT);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| records.iter().len()).join().unwrap()), 3);
}
