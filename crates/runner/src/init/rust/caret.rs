mod adapter;

fn main() -> std::process::ExitCode {
    adapter::commands().test("tests")
}
