//! The serde mapping, and the messages for a mismatch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tdforge_tablegen::{Dag, DagArg, Datum, Location};

use crate::{load, refuse};

const MENU: &str = r#"
class Course; def Starter : Course; def Dessert : Course;
class Food<int g> { int grams = g; }
def egg : Food<60>; def mix;
class Listed;
class Dish<Course c> : Listed {
  Course course = c;
  bit hot = 0;
  bits<4> table = 9;
  int price = ?;
  list<Food> foods = [egg, Food<5>];
  Food main = egg;
  dag recipe = (mix:$bowl egg:$first, 0b11, "salt", [1], (mix), $rest);
  string ignored = "x";
}
def Soup : Dish<Starter> { let hot = 1; let price = 4; }
multiclass Sweets {
  def Cake : Dish<Dessert>;
}
defm Big : Sweets;
def : Dish<Dessert>;
"#;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Course {
    Starter,
    Dessert,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Food {
    grams: u16,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Dish {
    #[serde(alias = "$name")]
    name: String,
    #[serde(alias = "$location")]
    location: Location,
    #[serde(alias = "$anonymous")]
    anonymous: bool,
    #[serde(alias = "$classes")]
    classes: Vec<String>,
    course: Course,
    hot: bool,
    table: u8,
    price: Option<u32>,
    absent: Option<u32>,
    foods: Vec<Food>,
    main: String,
    recipe: Dag,
}

fn arg(name: Option<&str>, value: Datum) -> DagArg {
    DagArg { name: name.map(Into::into), value }
}

#[test]
fn every_kind_of_value_maps() {
    let dishes: Vec<Dish> = load(MENU).all("Dish").unwrap();
    let args = vec![
        arg(Some("first"), Datum::Record("egg".into())),
        arg(None, Datum::Int(3)),
        arg(None, Datum::String("salt".into())),
        arg(None, Datum::List(vec![Datum::Int(1)])),
        arg(None, Datum::Dag(Dag { operator: "mix".into(), name: None, args: vec![] })),
        arg(Some("rest"), Datum::Unset),
    ];
    let soup = Dish {
        name: "Soup".into(),
        location: Location { file: "test.td".into(), line: 16, column: 5 },
        anonymous: false,
        classes: vec!["Listed".into(), "Dish".into()],
        course: Course::Starter,
        hot: true,
        table: 9,
        price: Some(4),
        absent: None,
        foods: vec![Food { grams: 60 }, Food { grams: 5 }],
        main: "egg".into(),
        recipe: Dag { operator: "mix".into(), name: Some("bowl".into()), args },
    };
    assert_eq!(dishes[0], soup);
    assert_eq!((dishes[1].name.as_str(), dishes[1].location.line, dishes[1].price), ("BigCake", 18, None));
    assert!(dishes[2].anonymous);
}

#[test]
fn the_same_structs_round_trip_through_ron() {
    let dishes: Vec<Dish> = load(MENU).all("Dish").unwrap();
    assert_eq!(ron::from_str::<Vec<Dish>>(&ron::to_string(&dishes).unwrap()).unwrap(), dishes);
}

#[test]
fn a_renamed_pseudo_field_borrows_from_the_records() {
    #[derive(Deserialize)]
    struct Named<'r> {
        #[serde(rename = "$name")]
        title: &'r str,
    }
    let records = load(MENU);
    let titles: Vec<&str> = records.all::<Named>("Course").unwrap().iter().map(|named| named.title).collect();
    assert_eq!(titles, ["Starter", "Dessert"]);
}

#[test]
fn an_enum_variant_is_chosen_by_name_and_then_by_nearest_class() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Shape {
        Dot,
        Polygon { sides: u8 },
        Square(Food),
    }
    let records = load(
        "class Shape; class Polygon<int n> : Shape { int sides = n; } class Square : Polygon<4> { int grams = 2; }
         def Dot : Shape; def a : Polygon<3>; def b : Square;",
    );
    let expected = [Shape::Dot, Shape::Polygon { sides: 3 }, Shape::Square(Food { grams: 2 })];
    assert_eq!(records.all::<Shape>("Shape").unwrap(), expected);
}

#[test]
fn bits_are_numbers_or_sequences() {
    let records = load(
        "def r { bits<8> all = -1; bits<3> some = {1, ?, 0}; bits<2> none; bits<64> top = -1;
                 bits<72> wide = {1, 0b0000000, top}; int negative = -1; }",
    );
    let r = records.get("r").unwrap();
    assert_eq!(
        (r.get::<u8>("all").unwrap(), r.get::<i8>("all").unwrap(), r.get::<i32>("all").unwrap()),
        (255, -1, 255)
    );
    assert_eq!(r.get::<Vec<Option<bool>>>("some").unwrap(), [Some(false), None, Some(true)]);
    assert_eq!(r.get::<Option<u8>>("none").unwrap(), None);
    assert_eq!((r.get::<u64>("top").unwrap(), r.get::<Datum>("top").unwrap()), (u64::MAX, Datum::Int(-1)));
    assert_eq!(r.get::<u128>("wide").unwrap(), 1 << 71 | u128::from(u64::MAX));
    for (field, found) in [("some", "`{ 1, ?, 0 }`"), ("wide", "as u128"), ("negative", "`-1`"), ("none", "no value")] {
        let error = r.get::<u64>(field).unwrap_err();
        assert!(error.message().contains(found), "{error}");
    }
}

#[test]
fn a_record_is_also_a_map() {
    let fields: BTreeMap<String, Datum> =
        load("def r { int a = 1; string b; }").get("r").unwrap().deserialize().unwrap();
    assert_eq!(fields, BTreeMap::from([("a".into(), Datum::Int(1)), ("b".into(), Datum::Unset)]));
}

#[test]
fn a_mismatch_names_record_field_file_and_line() {
    let records = load(
        "class Food { int grams = 1; }
multiclass Heavy {
  def _ox : Food {
    let grams = 900000;
  }
}
defm big : Heavy;",
    );
    insta::assert_snapshot!(records.all::<Food>("Food").unwrap_err());
}

#[test]
fn a_missing_field_and_an_unknown_class_suggest_the_nearest() {
    let records = load("class Food { int gram = 1; } def egg : Food; class Course; def Desert : Course;");
    assert_eq!(records.all::<Food>("Food").unwrap_err().message(), "`egg` has no field `grams`; did you mean `gram`?");
    assert_eq!(records.all::<Food>("Fool").unwrap_err().message(), "there is no class `Fool`; did you mean `Food`?");
    assert!(
        records.all::<Course>("Course").unwrap_err().message().ends_with("found `Desert`; did you mean `Dessert`?")
    );
    assert_eq!(refuse("def egg : Food;").message(), "there is no class `Food`");
}

#[test]
fn a_cycle_of_references_is_refused() {
    #[derive(Debug, Deserialize)]
    struct Link {
        #[expect(dead_code)]
        next: Box<Link>,
    }
    let error = load("class Link { Link next; } def a : Link { let next = a; }").all::<Link>("Link").unwrap_err();
    assert!(error.message().starts_with("field `next` of `a`: `a` leads back to itself"), "{error}");
}
