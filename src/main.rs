//! The `klotski` binary.

fn main() -> std::process::ExitCode {
    klotski_server::main()
}
