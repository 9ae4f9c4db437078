## Ends the program with an exit code from 0 to 255.
pub fn exit<T>(code: Int) -> T

## The exit code of a program that has run, and what it wrote.
pub struct Output { code: Int, stdout: Bytes, stderr: Bytes }

## Runs a program to its end, with no shell. It is an `Err` only if the program cannot be run.
pub fn run(
    program: String,
    args: List<String> = [],
    input: String = "",
    dir: String = ".",
    env: Map<String, String> = [:],
) -> Result<Output, String> {
    let (stdout, stderr) = (Bytes::new(), Bytes::new())
    let code = _run(program, args, input, dir, env, stdout, stderr)?
    Ok(Output { code, stdout, stderr })
}

## Runs a program and gives the text of its standard output, or an `Err` if its code is not 0.
pub fn read(
    program: String,
    args: List<String> = [],
    input: String = "",
    dir: String = ".",
    env: Map<String, String> = [:],
) -> Result<String, String> {
    let output = run(program, args, input, dir, env)?
    if output.code != 0 {
        let complaint = output.stderr.to_text_lossy().trim()
        let cause = if complaint.is_empty() { "" } else { f": {complaint}" }
        return Err(f"`{program}` failed with code {output.code}{cause}")
    }
    output.stdout.to_text().map_err(|cause| f"cannot read the output of `{program}`: {cause}")
}

fn _run(
    program: String,
    args: List<String>,
    input: String,
    dir: String,
    env: Map<String, String>,
    stdout: Bytes,
    stderr: Bytes,
) -> Result<Int, String>
