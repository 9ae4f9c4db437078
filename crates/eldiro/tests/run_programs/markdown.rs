//! The fenced blocks of a Markdown page.

use std::fs;
use std::path::PathBuf;

use libtest_mimic::Failed;
use tempfile::TempDir;

#[derive(Clone)]
pub(crate) struct Block {
    /// What follows the opening fence, such as `eldiro,wrong`.
    pub(crate) info: String,
    pub(crate) line: usize,
    pub(crate) text: String,
}

pub(crate) fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if let Some(info) = line.trim_start().strip_prefix("```") {
            let body = lines.by_ref().map(|(_, line)| line);
            let body = body.take_while(|line| line.trim() != "```");
            blocks.push(Block {
                info: info.to_owned(),
                line: index + 1,
                text: body.flat_map(|line| [line, "\n"]).collect(),
            });
        }
    }
    blocks
}

impl Block {
    /// Saves the block in a new folder under the given name, up to a `# file: NAME` line, which
    /// starts another file.
    pub(crate) fn save(&self, name: &str) -> Result<(TempDir, PathBuf), Failed> {
        let folder = TempDir::new()?;
        let text = format!("# file: {name}\n{}", self.text);
        for file in text.split("# file: ").skip(1) {
            let (name, text) = file.split_once('\n').ok_or("a file has a name")?;
            let path = folder.path().join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)?;
        }
        let main = folder.path().join(name);
        Ok((folder, main))
    }
}
