//! `backtrace`, and the commands that select a frame.

use std::ops::Range;

use engine::debugger::StackFrame;
use observation::counted;
use views::{Line, Paint};

use super::{Interpreter, Rest, Result, refusal, split_page};

impl Interpreter<'_> {
    pub(super) fn print_backtrace(&mut self, count: usize) -> Result {
        self.print_frames(0..self.debugger.frame_count(), count)
    }

    /// Prints the first `count` of these frames, and leaves the others to `more`.
    pub(super) fn print_frames(&mut self, frames: Range<usize>, count: usize) -> Result {
        let (page, rest) = split_page(frames, count);
        let lines = page.filter_map(|number| {
            let mark = if number == self.frame { "> " } else { "  " };
            let frame = self.debugger.frame(number)?;
            Some(Line::new(Paint::Heading, mark).then(self.frame_line(number, &frame)))
        });
        self.print(lines)?;
        self.rest = None;
        if !rest.is_empty() {
            let left = counted(rest.len(), "more frame");
            self.remark(format!("… {left}; `more` goes on"))?;
            self.rest = Some(Rest::Frames(rest));
        }
        Ok(())
    }

    pub(super) fn up(&mut self, count: usize) -> Result {
        let outermost = self.debugger.frame_count().saturating_sub(1);
        if self.frame >= outermost {
            return Err(refusal("this is the outermost frame"));
        }
        self.select_frame(self.frame.saturating_add(count).min(outermost))
    }

    pub(super) fn down(&mut self, count: usize) -> Result {
        if self.frame == 0 {
            return Err(refusal("this is the innermost frame"));
        }
        self.select_frame(self.frame.saturating_sub(count))
    }

    pub(super) fn select_frame(&mut self, number: usize) -> Result {
        let frame = self.debugger.frame(number).ok_or_else(|| {
            let outermost = self.debugger.frame_count().saturating_sub(1);
            refusal(format!(
                "there is no frame {number}; the outermost is {outermost}"
            ))
        })?;
        self.frame = number;
        self.print([self.frame_line(number, &frame)])?;
        self.look_at(&frame)
    }

    pub(super) fn set_library(&mut self, argument: &str) -> Result {
        let shows_library = match argument {
            "" => self.shows_library,
            "on" => true,
            "off" => false,
            _ => return Err(refusal("write it as `library on` or `library off`")),
        };
        if shows_library != self.shows_library {
            self.shows_library = shows_library;
            self.debugger.set_shows_library(shows_library);
            // The frames are numbered anew.
            (self.frame, self.rest) = (0, None);
        }
        self.remark(match shows_library {
            true => "steps and frames include the library",
            false => "steps and frames skip the library",
        })
    }

    fn frame_line(&self, number: usize, frame: &StackFrame) -> Line {
        Line::new(Paint::Number, format!("#{number} ")).then(self.whereabouts(frame))
    }

    /// ``at shapes.eld:2, in `area` ``, as in the call trace of an error.
    pub(super) fn whereabouts(&self, frame: &StackFrame) -> Line {
        let place = match &frame.position {
            Some(position) => format!("at {}", self.place_name(position)),
            None => "in generated code".to_owned(),
        };
        match frame.function.as_str() {
            "" => Line::plain(place),
            function => Line::plain(format!("{place}, in `{function}`")),
        }
    }
}
