//! What the listings of all stages share: their lines, and the choice of which ones to show.
//!
//! The MIR, the bytecode and the machine code of a function are each printed as [`Line`]s that know
//! their sites. So one piece of code can put the source above them, or keep only those that came
//! from a part of it.

use diagnostics::{FileId, Span};

use crate::{FuncId, Function, Site, SiteData};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub kind: LineKind,
    /// A line belongs to the nearest one before it with a smaller depth.
    pub depth: usize,
    pub text: String,
    pub site: Option<Site>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// The first line of a function.
    Function,
    /// The start of a basic block, or of an arm of a `switch`.
    Label,
    Instruction,
    /// A `}` or a `} else {`, which goes on from the last line of its own depth.
    End,
    /// What instructions refer to: a constant, a jump table or a signature.
    Data,
    /// Stands for lines that are left out.
    Gap,
}

/// The code that a reader wants to see.
pub struct Selection<'a> {
    pub is_library: &'a (dyn Fn(FileId) -> bool + Sync),
    /// Also the functions of the library, and those generated for types.
    pub with_library: bool,
    /// The function that was asked for, which is shown even if it is the library's.
    pub entry: FuncId,
    /// Only the code that came from this part of the source.
    pub focus: Option<Span>,
}

impl Line {
    pub fn new(kind: LineKind, depth: usize, text: impl Into<String>) -> Self {
        Self {
            kind,
            depth,
            text: text.into(),
            site: None,
        }
    }

    pub fn with_site(mut self, site: impl Into<Option<Site>>) -> Self {
        self.site = site.into();
        self
    }
}

impl Selection<'_> {
    pub fn has_function(&self, id: FuncId, function: &Function) -> bool {
        let mut sites = (0..function.sites.len() as u32).map(Site);
        let is_own = self.is_own(&function.sites[Site::ENTRY.index()]);
        (id == self.entry || self.with_library || is_own)
            && sites.any(|site| self.has_site(function, site))
    }

    /// Inlined code counts as part of the call that it replaced. So a focus on a function leaves
    /// out the copies of it in its callers.
    pub fn has_site(&self, function: &Function, site: Site) -> bool {
        let Some(focus) = self.focus else {
            return true;
        };
        let span = function.trace(site).last().and_then(|data| data.span);
        // The top level of a file has an empty span, and is not on its first line.
        span.is_some_and(|Span { file, range }| {
            file == focus.file && !range.is_empty() && focus.range.contains(range.start())
        })
    }

    /// The source to show for a site. For code inlined from the library, that is the user's call.
    pub fn source<'f>(&self, function: &'f Function, site: Site) -> Option<&'f SiteData> {
        let written = || function.trace(site).filter(|data| data.span.is_some());
        let shown = written().find(|data| self.with_library || self.is_own(data));
        shown.or_else(|| written().next())
    }

    /// Keeps the lines that are in focus and those that they belong to, and marks each gap.
    pub fn limit(&self, function: &Function, lines: Vec<Line>) -> Vec<Line> {
        if self.focus.is_none() {
            return lines;
        }
        let mut is_kept = vec![false; lines.len()];
        // The lines that the present one belongs to, and at last that line itself.
        let mut open: Vec<usize> = Vec::new();
        let mut ends = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            while open.pop_if(|it| lines[*it].depth > line.depth).is_some() {}
            if line.kind == LineKind::End {
                ends.extend(open.last().map(|&start| (at, start)));
                continue;
            }
            open.pop_if(|it| lines[*it].depth == line.depth);
            open.push(at);
            if line.site.is_some_and(|site| self.has_site(function, site)) {
                open.iter().for_each(|&at| is_kept[at] = true);
            }
        }
        for (end, start) in ends {
            is_kept[end] = is_kept[start];
        }

        // A line with no site of its own goes with the line before it.
        let (mut kept, mut follows_kept) = (Vec::<Line>::new(), true);
        for (line, is_kept) in lines.into_iter().zip(is_kept) {
            let is_kept = is_kept || (line.site.is_none() && follows_kept);
            if is_kept {
                kept.push(line);
            } else if follows_kept {
                kept.push(Line::new(LineKind::Gap, line.depth, "…"));
            }
            follows_kept = is_kept;
        }
        kept
    }

    fn is_own(&self, data: &SiteData) -> bool {
        data.span.is_some_and(|span| !(self.is_library)(span.file))
    }
}
