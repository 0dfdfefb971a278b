//! Tells the linker what the host needs.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // Compiled moves are added to the table. The stack is for the deepest expressions that a model may have.
        for argument in ["--export-table", "--growable-table", "-zstack-size=16777216"] {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
}
