# Paths as text, by the rules of the system. None of these functions looks at the disk.

## `b` inside the folder `a`, or `b` alone if it is absolute.
pub fn join(a: String, b: String) -> String

## The path without its last part, which is `""` for a bare name and `None` for a root.
pub fn parent(path: String) -> Option<String>

## The last part, unless the path is a root or ends with `..`.
pub fn name(path: String) -> Option<String>

## The name without its extension.
pub fn stem(path: String) -> Option<String>

## What follows the last `.` of the name. A `.` at its start does not count.
pub fn extension(path: String) -> Option<String>

## The path from the root, by way of the current folder. Links and `..` stay as they are.
pub fn absolute(path: String) -> Result<String, String>
