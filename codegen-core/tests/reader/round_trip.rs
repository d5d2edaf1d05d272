//! Different texts for one module are read alike, and damaged ones never cause a panic.

use tdforge_codegen_core::ir::print;
use tdforge_codegen_core::llvm;

use crate::outline::outline;
use crate::{TOUR, generator, read};

fn assert_same(a: &str, b: &str) {
    let (first, second) = (outline(&read(a)), outline(&read(b)));
    for (first, second) in first.iter().zip(&second) {
        assert_eq!(first, second, "in\n{a}\nand\n{b}");
    }
    assert_eq!(first.len(), second.len());
}

#[test]
fn the_tour_prints_as_it_was_written() {
    let printed = print::module(&read(TOUR));
    assert_same(TOUR, &printed);
    insta::assert_snapshot!(printed);
}

#[test]
fn printing_then_reading_gives_the_same_module() {
    for seed in 0..300 {
        let text = generator::module(seed);
        assert_same(&text, &print::module(&read(&text)));
    }
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    assert_same(TOUR, &TOUR.replace('\n', "\r\n"));
    assert_same(TOUR, &format!("\u{feff}{TOUR}"));
    assert_same(TOUR, &TOUR.replace("\n  ", "\n\t").replace(" = ", "\t=\t"));
    assert_same(TOUR, TOUR.trim_end());
    assert_same(TOUR, &TOUR.replace('\n', " ; naïve \" !77 {\n"));
}

#[test]
fn damage_is_read_or_refused_with_a_place() {
    let words: Vec<_> = TOUR.split_inclusive([' ', '\n', '(', ',']).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..1000 {
        let (mut damaged, at) = (words.clone(), rng.usize(..words.len()));
        match rng.u8(..3) {
            0 => damaged.truncate(at),
            1 => damaged[at] = "",
            _ => damaged[at] = words[rng.usize(..words.len())],
        }
        let text = damaged.concat();
        match llvm::read(text.as_bytes()) {
            Ok(module) => drop(read(&print::module(&module))),
            Err(error) => {
                assert!(error.offset().is_some_and(|offset| offset as usize <= text.len()), "{error:?}");
                refused += 1;
            }
        }
    }
    assert!(refused > 700, "only {refused} were refused");
}
