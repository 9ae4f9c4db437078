# Files and folders. A relative path starts at the current folder, and an error names the path.

## The text of a UTF-8 file, without a byte-order mark at its start.
pub fn read(path: String) -> Result<String, String>

## The bytes of a file.
pub fn read_bytes(path: String) -> Result<Bytes, String> {
    let bytes = Bytes::new()
    _read_bytes(path, bytes)?
    Ok(bytes)
}

## The lines of a file, read as they are needed. `lossy` puts `�` for what is not UTF-8.
pub fn lines(path: String, lossy: Bool = false) -> Result<Iter<String>, String> {
    Ok(File::open(path)?._lines(lossy, closes: true))
}

## Creates a file that holds the text, or replaces what it held.
pub fn write(path: String, text: String) -> Result<(), String>

## Creates a file that holds the bytes, or replaces what it held.
pub fn write_bytes(path: String, bytes: Bytes) -> Result<(), String>

## Adds text to the end of a file, which is created if it is missing.
pub fn append(path: String, text: String) -> Result<(), String>

## Copies a file, in place of any that is at `to`.
pub fn copy(from: String, to: String) -> Result<(), String>

## Moves a file or a folder within one disk, in place of any file that is at `to`.
pub fn rename(from: String, to: String) -> Result<(), String>

## Removes a file, a link or an empty folder.
pub fn remove(path: String) -> Result<(), String>

## Removes a file, a link, or a folder with all that it holds. It follows no link.
pub fn remove_all(path: String) -> Result<(), String>

## Creates a folder and the folders above it, unless they exist.
pub fn create_dir(path: String) -> Result<(), String>

## Creates an empty folder that only this user can open. It stays until it is removed.
pub fn temp_dir() -> Result<String, String>

## Whether there is a file or folder at the path.
pub fn exists(path: String) -> Bool

## Whether the path leads to an ordinary file.
pub fn is_file(path: String) -> Bool

## Whether the path leads to a folder.
pub fn is_dir(path: String) -> Bool

## The size in bytes, the time of the last change as `time::now` counts, and the kind.
pub struct Metadata { size: Int, modified: Float, is_file: Bool, is_dir: Bool, is_link: Bool }

## What the path leads to. Only `is_link` is about the path itself.
pub fn metadata(path: String) -> Result<Metadata, String> {
    let (size, modified, is_file, is_dir, is_link) = _metadata(path)?
    Ok(Metadata { size, modified, is_file, is_dir, is_link })
}

## The names of the files and folders in a folder, sorted.
pub fn list(folder: String) -> Result<List<String>, String>

## The path of every file below a folder, sorted by name within each folder. It follows no link.
pub fn walk(folder: String) -> Result<Iter<String>, String> { Ok(_paths(_start_walk(folder)?)) }

## A file that is open for reading or for writing, until it is closed or collected.
pub struct File

impl File {
    ## Opens a file for reading.
    fn open(path: String) -> Result<File, String>

    ## Opens a file for writing, which is created or emptied.
    fn create(path: String) -> Result<File, String>

    ## Opens a file for writing at its end. It is created if it is missing.
    fn append(path: String) -> Result<File, String>

    ## The next `count` bytes. There are fewer only at the end, and then none.
    fn read_bytes(self, count: Int) -> Result<Bytes, String> {
        let bytes = Bytes::new()
        self._read_bytes(count, bytes)?
        Ok(bytes)
    }

    ## The next line without its line break, or `None` at the end.
    fn read_line(self, lossy: Bool = false) -> Result<Option<String>, String>

    ## The lines from here on, as `fs::lines` gives them. The file stays open.
    fn lines(self, lossy: Bool = false) -> Iter<String> { self._lines(lossy, closes: false) }

    ## Writes text, with no line break.
    fn write(self, text: String) -> Result<(), String>

    ## Writes bytes.
    fn write_bytes(self, bytes: Bytes) -> Result<(), String>

    ## Moves to an offset from the start, for the next read or write.
    fn seek(self, offset: Int) -> Result<(), String>

    ## Hands what has been written to the system.
    fn flush(self) -> Result<(), String>

    ## Flushes and closes it. Closing it again does nothing.
    fn close(self) -> Result<(), String>

    fn _lines(self, lossy: Bool, closes: Bool) -> Iter<String> {
        while let Some(line) = self._next_line(lossy) { yield line }
        if closes { self.close().unwrap() }
    }

    fn _next_line(self, lossy: Bool) -> Option<String>
    fn _read_bytes(self, count: Int, out: Bytes) -> Result<(), String>
}

struct _Walk

fn _paths(walk: _Walk) -> Iter<String> {
    loop {
        let paths: List<String> = []
        let result = _continue_walk(walk, paths)
        for path in paths { yield path }
        if let Err(message) = result { panic(message) }
        if paths.is_empty() { return }
    }
}

fn _read_bytes(path: String, out: Bytes) -> Result<(), String>
fn _metadata(path: String) -> Result<(Int, Float, Bool, Bool, Bool), String>
fn _start_walk(folder: String) -> Result<_Walk, String>
fn _continue_walk(walk: _Walk, out: List<String>) -> Result<(), String>
