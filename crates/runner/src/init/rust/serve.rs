#[path = "../tests/adapter/mod.rs"]
mod adapter;

fn main() -> std::process::ExitCode {
    adapter::commands().serve()
}
