use std::fs::{self, File}
use std::{path, process}

fn shell(code: String, input: String = "") -> process::Output {
    process::run("sh", ["-c", code], input).unwrap()
}

print(process::read("printf", ["[%s]", "", "a b", "$(true)", "'", "*"]))
# out: Ok("[][a b][$(true)]['][*]")
print(shell("printf a; printf b >&2; exit 3"))
# out: Output { code: 3, stdout: Bytes[97], stderr: Bytes[98] }
print(shell("kill -9 $$").code) # out: 137

# Each pipe can fill up while the child is busy with another.
let big = "x".repeat(300_000)
let both = shell("head -c 200000 /dev/zero >&2; cat", input: big)
print((both.stdout.len(), both.stderr.len())) # out: (300000, 200000)
print(shell("head -c 1", input: big).stdout) # out: Bytes[120]
print(shell("exec >&- 2>&-; wc -c >/dev/null; exit 4", input: big).code) # out: 4

print(process::read("sh", ["-c", r"echo $GREETING ${PATH:+inherited}"], env: ["GREETING": "hi"]))
# out: Ok("hi inherited\n")

# A child sees what a file has held back, and a relative program starts at `dir`.
let root = fs::temp_dir()?
let note = File::create(path::join(root, "note"))?
note.write("held back")?
print(process::read("cat", ["note"], dir: root)) # out: Ok("held back")
print(process::read("./sh", ["-c", "echo found"], dir: "/bin")) # out: Ok("found\n")
fs::remove_all(root)?

let complain = |result: Result<String, String>| print(result.unwrap_err().split(" (os")[0])
complain(process::read("sh", ["-c", "echo oops >&2; exit 2"])) # out: `sh` failed with code 2: oops
complain(process::read("false")) # out: `false` failed with code 1
complain(process::read("printf", [r"\351"]))
# out: cannot read the output of `printf`: the bytes are not UTF-8 (byte 0xe9 at offset 0)
complain(process::read("true; true")) # out: cannot run `true; true`: No such file or directory
print(process::read("echo hi").unwrap_err().split("; ")[1])
# out: no shell is involved, so the arguments go in a list of their own
complain(process::read("true", dir: "nowhere"))
# out: cannot run `true`: cannot enter `nowhere`: No such file or directory
complain(process::read("true", dir: "/dev/null"))
# out: cannot run `true`: cannot enter `/dev/null`: Not a directory
complain(process::read("true", env: ["A=B": ""]))
# out: cannot run `true`: `A=B` cannot name a variable
complain(process::read("true", ["a\0"])) # out: cannot run `true`: nul byte found in provided data
complain(process::read("true", List::filled(100, big)))
# out: cannot run `true`: argument list too long
