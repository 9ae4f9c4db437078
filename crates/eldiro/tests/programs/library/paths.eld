use std::path

print(["a", "a/", "", "/"].map(|folder| path::join(folder, "b"))) # out: ["a/b", "a/b", "b", "/b"]
print(path::join("a", "/b")) # out: /b

fn show(text: String) {
    let parts = [path::parent, path::name, path::stem, path::extension]
    print(parts.map(|part| part(text).unwrap_or("-")))
}
show("/tmp/café.tar.gz") # out: ["/tmp", "café.tar.gz", "café.tar", "gz"]
show("v1.2/notes/") # out: ["v1.2", "notes", "notes", "-"]
show(".profile") # out: ["", ".profile", ".profile", "-"]
show("end.") # out: ["", "end.", "end", ""]
show("a/..") # out: ["a", "-", "-", "-"]
show("/") # out: ["-", "-", "-", "-"]
show("") # out: ["-", "-", "-", "-"]

let here = path::absolute(".")?
assert_eq(path::absolute("")?, here)
assert_eq(path::absolute("no/../such")?, path::join(here, "no/../such"))
print(path::absolute("/a/./b")) # out: Ok("/a/b")
