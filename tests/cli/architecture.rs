//! Holds `docs/architecture.md` to the folders.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The names in the first column of the table under a heading, in order.
fn listed(heading: &str) -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let section = page.split("\n### ").find(|section| section.starts_with(&format!("`{heading}`"))).unwrap();
    let rows = section.split("\n## ").next().unwrap().lines().filter_map(|line| line.strip_prefix("| `"));
    let names = rows.flat_map(|row| row.split(" | ").next().unwrap().split('`').step_by(2));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// All the code in a file or a folder, but for its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).iter().map(|entry| code(entry)).collect();
    }
    fs::read_to_string(path).unwrap().lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn the_code_map_names_every_module_and_no_other() {
    for heading in ["crates/lang", "crates/compile", "crates/search", "src"] {
        let folder = root().join(heading).join(if heading == "src" { "" } else { "src" });
        let names = entries(&folder).into_iter().map(|path| path.file_name().unwrap().display().to_string());
        let mut present: Vec<String> = names.filter(|name| name != "lib.rs" && name != "main.rs").collect();
        let mut listed = listed(heading);
        present.sort();
        listed.sort();
        assert_eq!(listed, present, "{heading}");
    }
}

#[test]
fn each_module_of_the_root_crate_uses_only_those_above_it_in_the_map() {
    let modules = listed("src");
    for (position, module) in modules.iter().enumerate() {
        let code = code(&root().join("src").join(module));
        for later in modules[position + 1..].iter().map(|later| later.trim_end_matches(".rs")) {
            assert!(!code.contains(&format!("crate::{later}::")), "{module} uses {later}");
        }
    }
}
