# Files of text. A relative path starts at the current folder, and an error names the path.

## The text of a UTF-8 file, without a byte-order mark at its start.
pub fn read(path: String) -> Result<String, String>

## Creates a file that holds the text, or replaces what it held.
pub fn write(path: String, text: String) -> Result<(), String>

## Adds text to the end of a file, which is created if it is missing.
pub fn append(path: String, text: String) -> Result<(), String>

## Whether there is a file or folder at the path.
pub fn exists(path: String) -> Bool

## The names of the files and folders in a folder, sorted.
pub fn list(folder: String) -> Result<List<String>, String>
