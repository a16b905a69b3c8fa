//! The folders embedded with `include_dir!` are invisible to Cargo's change tracking.
fn main() {
    println!("cargo:rerun-if-changed=assets/locales");
    println!("cargo:rerun-if-changed=assets/templates");
    println!("cargo:rerun-if-changed=sample-projects");
}
