//! The config folder is compiled in, and a new file there must be noticed too.

fn main() {
    println!("cargo::rerun-if-changed=config");
}
