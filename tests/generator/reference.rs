//! `docs/reference.md` is made from the comments in `core/`. `INSTA_UPDATE=always` rewrites it.

use std::fs;

use crate::DESCRIPTIONS;

const HEAD: &str = "# Reference of the core classes

What a description can use once it includes `core/core.td`. [Describing a target](descriptions.md) shows how the parts fit.
This page is generated from the comments in [`core/`](../target-descriptions/core), by
`INSTA_UPDATE=always cargo test --test generator reference`.
";

fn read(name: &str) -> String {
    fs::read_to_string(format!("{DESCRIPTIONS}/{name}")).unwrap().replace('\r', "")
}

/// Comment lines as Markdown. Indented ones are a table or an example, and stay as they are.
fn prose(comments: &[&str]) -> String {
    let lines: Vec<&str> = comments.iter().map(|line| line[2..].strip_prefix(' ').unwrap_or(&line[2..])).collect();
    let runs = lines.chunk_by(|a, b| a.starts_with(' ') == b.starts_with(' ')).map(|run| match run.join("\n") {
        text if text.starts_with(' ') => format!("```text\n{text}\n```\n\n"),
        text if text.trim().is_empty() => String::new(),
        text => format!("{}\n\n", text.trim()),
    });
    runs.collect()
}

/// The section for a file: each paragraph's comment, and then its code. The tables that it exports are left out.
fn section(name: &str, text: &str) -> String {
    let mut section = format!("\n## {name}\n\n");
    for paragraph in text.split("\n\n").filter(|paragraph| !paragraph.starts_with("//===")) {
        let (mut is_export, mut lines) = (false, Vec::new());
        for line in paragraph.lines() {
            is_export = line.starts_with("def : Export<") || is_export && line.starts_with(' ');
            lines.extend((!is_export).then_some(line));
        }
        let (comments, code) = lines.split_at(lines.iter().take_while(|line| line.starts_with("//")).count());
        let is_continued = section.ends_with("\n```\n\n") && comments.is_empty();
        let is_inside = code.first().is_some_and(|line| line.starts_with(' '));
        if is_inside && is_continued {
            section.truncate(section.len() - "```\n\n".len());
            section += &format!("\n{}\n```\n\n", code.join("\n"));
            continue;
        }
        let class = code.first().and_then(|line| line.strip_prefix("class ").or(line.strip_prefix("multiclass ")));
        let title = class.and_then(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
        section.extend(title.map(|title| format!("### {title}\n\n")));
        section += &prose(comments);
        section.extend((!code.is_empty()).then(|| format!("```tablegen\n{}\n```\n\n", code.join("\n"))));
    }
    section.trim_end().to_owned() + "\n"
}

#[test]
fn the_reference_is_current() {
    let includes = read("core/generic.td") + &read("core/core.td");
    let names = includes.lines().filter_map(|line| line.strip_prefix("include \"")?.strip_suffix('"'));
    // The others hold nodes and rules, which are best read where they are.
    let is_library = |name: &&str| {
        !["nodes-", "generic", "library", "expansions", "combines"].iter().any(|word| name.contains(word))
    };
    let sections: String = names.filter(is_library).map(|name| section(name, &read(name))).collect();
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md"), HEAD.to_owned() + &sections);
    if std::env::var_os("INSTA_UPDATE").is_some_and(|value| value == "always") {
        fs::write(path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().replace('\r', "") == page;
    assert!(is_current, "run `INSTA_UPDATE=always cargo test --test generator reference`");
}
